#include "tensorflow/core/framework/op_kernel.h"
#include "tensorflow/core/framework/register_types.h"

namespace tensorflow {

template <typename T>
class RescaleOp : public OpKernel {
 public:
  using OpKernel::OpKernel;

  void Compute(OpKernelContext* context) override {
    const Tensor& signal = context->input(0);
    const T factor = static_cast<T>(context->input(1).scalar<float>()());
    Tensor* rescaled = nullptr;
    OP_REQUIRES_OK(context, context->allocate_output(0, signal.shape(), &rescaled));
    rescaled->flat<T>() = signal.flat<T>() * factor;
  }
};

#define REGISTER_CPU(T) \
  REGISTER_KERNEL_BUILDER(Name("Demo>Rescale").Device(DEVICE_CPU).TypeConstraint<T>("T"), RescaleOp<T>);

TF_CALL_float(REGISTER_CPU);
TF_CALL_double(REGISTER_CPU);

// A fault: the op does not allow half, so this kernel never runs. A quick fix adds the type to the op.
TF_CALL_half(REGISTER_CPU);

#undef REGISTER_CPU

class FusedRescaleOp : public RescaleOp<float> {
 public:
  using RescaleOp<float>::RescaleOp;
};

// No fault: the higher priority takes every float call, and the table shows the kernel above as overridden.
REGISTER_KERNEL_BUILDER(Name("Demo>Rescale").Device(DEVICE_CPU).TypeConstraint<float>("T").Priority(1), FusedRescaleOp);

}  // namespace tensorflow
