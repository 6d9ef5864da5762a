"""An op written in Python alone, and a gradient for one written in C++."""

import torch


@torch.library.custom_op("demo::soft_cap", mutates_args=())
def soft_cap(x: torch.Tensor, limit: float = 30.0) -> torch.Tensor:
    return torch.tanh(x / limit) * limit


@soft_cap.register_fake
def soft_cap_fake(x, limit=30.0):
    return torch.empty_like(x)


def keep_factor(ctx, inputs, output):
    ctx.factor = inputs[1]


def scale_backward(ctx, gradient):
    return torch.ops.demo.scale(gradient, ctx.factor), None


torch.library.register_autograd("demo::scale", scale_backward, setup_context=keep_factor)
