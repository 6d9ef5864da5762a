"""Two ops and their ONNX functions. Hover a name to see which function each opset gets."""

import torch
from torch.onnx import register_custom_op_symbolic, symbolic_helper


@torch.library.custom_op("audio::limit", mutates_args=())
def limit(signal: torch.Tensor, ceiling: float) -> torch.Tensor:
    return signal.clamp(max=ceiling)


@limit.register_fake
def _(signal, ceiling):
    return torch.empty_like(signal)


# Take the "f" away to see onnx/arity-mismatch.
@symbolic_helper.parse_args("v", "f")
def limit_with_attribute(g, signal, ceiling):
    return g.op("Clip", signal, max_f=ceiling)


@symbolic_helper.parse_args("v", "f")
def limit_with_input(g, signal, ceiling):
    bound = g.op("Constant", value_t=torch.tensor(ceiling))
    return g.op("Min", signal, bound)


# Opsets 7 to 10 get the first, and 11 to 20 the second.
register_custom_op_symbolic("audio::limit", limit_with_attribute, 9)
register_custom_op_symbolic("audio::limit", limit_with_input, 11)


def fused_silu(g, x):
    return g.op("com.example::Silu", x).setType(x.type())


# This replaces PyTorch's own function. Change 9 to 1 to see onnx/shadowed-symbolic.
register_custom_op_symbolic("aten::silu", fused_silu, 9)
