#include "tensorflow/core/framework/op_kernel.h"
#include "tensorflow/core/framework/register_types.h"

namespace tensorflow {

template <typename T>
class RectifyOp : public OpKernel {
 public:
  using OpKernel::OpKernel;

  void Compute(OpKernelContext* context) override {
    const Tensor& signal = context->input(0);
    Tensor* rectified = nullptr;
    OP_REQUIRES_OK(context, context->allocate_output(0, signal.shape(), &rectified));
    rectified->flat<T>() = signal.flat<T>().abs();
  }
};

#define REGISTER_CPU(T) \
  REGISTER_KERNEL_BUILDER(Name("Demo>Rectify").Device(DEVICE_CPU).TypeConstraint<T>("T"), RectifyOp<T>);

TF_CALL_REAL_NUMBER_TYPES(REGISTER_CPU);

// A fault: the family above already has bfloat16. The library loads, and the first bfloat16 call throws.
TF_CALL_bfloat16(REGISTER_CPU);

#undef REGISTER_CPU

}  // namespace tensorflow
