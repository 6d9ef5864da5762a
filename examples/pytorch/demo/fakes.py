"""What torch.compile needs to know of the C++ ops. top_share has no fake yet: try Add Fake on its definition."""

import torch


@torch.library.register_fake("demo::scale")
def scale_fake(x, factor):
    return torch.empty_like(x)


# A fault on purpose: eps has a default in the schema, so PyTorch leaves it out of some calls.
@torch.library.register_fake("demo::rms_norm")
def rms_norm_fake(x, weight, eps):
    return torch.empty_like(x)
