import torch

lib = torch.library.Library("aten", "DEF")
