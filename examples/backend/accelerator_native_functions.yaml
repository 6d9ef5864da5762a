# The ops that an out-of-tree backend implements. Hover one to see its whole dispatch table.
backend: PrivateUse1
cpp_namespace: accelerator
class_name: AcceleratorFunctions

supported:
  - empty.memory_format
  - empty_strided
  - _copy_from
  # torchgen also registers abs_ and abs.out, through this kernel.
  - abs
  - add.Tensor
  - mm
  - relu

symint:
  - empty.memory_format
  - empty_strided

# Add relu_ here to see torch/backend-yaml-conflict.
autograd:
  - max_pool2d
