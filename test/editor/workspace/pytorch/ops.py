import os

import torch


@torch.library.custom_op("glue::blend", mutates_args=())
def blend(x: torch.Tensor, amount: float) -> torch.Tensor:
    return torch.ops.demo.scale(x, amount)


torch.library.define(os.environ["EXTRA_OP"], "(Tensor x) -> Tensor")
