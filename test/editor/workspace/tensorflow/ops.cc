#include "tensorflow/core/framework/op.h"
#include "tensorflow/core/framework/op_kernel.h"

REGISTER_OP("Squash").Attr("T: {float, double}").Input("x: T").Output("y: T").SetShapeFn(shape_inference::UnchangedShape);

REGISTER_KERNEL_BUILDER(Name("Squash").Device(DEVICE_CPU).TypeConstraint<float>("T"), SquashOp<float>);
REGISTER_KERNEL_BUILDER(Name("Squash").Device(DEVICE_GPU).TypeConstraint<int32>("T"), SquashGpuOp<int32>);

REGISTER_OP("Stretch").Attr("T: {float, double}").Input("x: T").Output("y: T").SetShapeFn(shape_inference::UnchangedShape);

#define REGISTER_CPU(T) REGISTER_KERNEL_BUILDER(Name("Stretch").Device(DEVICE_CPU).TypeConstraint<T>("T"), StretchOp<T>)
#define REGISTER_BOTH() \
  REGISTER_CPU(float);  \
  REGISTER_CPU(double)

REGISTER_BOTH();
