"""The Python half of the demo extension. Hover an op's name to see its C++ and Python kernels in one table."""

from pathlib import Path

import torch

torch.ops.load_library(Path(__file__).with_name("_C.so"))

from . import fakes, ops
