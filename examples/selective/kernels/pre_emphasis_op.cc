#include "tensorflow/core/framework/common_shape_fns.h"
#include "tensorflow/core/framework/op.h"
#include "tensorflow/core/framework/op_kernel.h"
#include "tensorflow/core/framework/register_types.h"

namespace tensorflow {

REGISTER_OP("PreEmphasis")
    .Input("samples: T")
    .Output("emphasized: T")
    .Attr("T: {float, double}")
    .Attr("factor: float = 0.97")
    .SetShapeFn(shape_inference::UnchangedShape);

// Boosts the high frequencies of a signal: y[i] = x[i] - factor * x[i - 1].
template <typename T>
class PreEmphasisOp : public OpKernel {
 public:
  explicit PreEmphasisOp(OpKernelConstruction* context) : OpKernel(context) {
    OP_REQUIRES_OK(context, context->GetAttr("factor", &factor_));
  }

  void Compute(OpKernelContext* context) override {
    const Tensor& samples = context->input(0);
    Tensor* emphasized = nullptr;
    OP_REQUIRES_OK(context, context->allocate_output(0, samples.shape(), &emphasized));
    const auto x = samples.flat<T>();
    auto y = emphasized->flat<T>();
    for (int64_t i = 0; i < x.size(); ++i) y(i) = i == 0 ? x(i) : x(i) - factor_ * x(i - 1);
  }

 private:
  float factor_;
};

#define REGISTER_CPU(T) \
  REGISTER_KERNEL_BUILDER(Name("PreEmphasis").Device(DEVICE_CPU).TypeConstraint<T>("T"), PreEmphasisOp<T>);
TF_CALL_float(REGISTER_CPU);
TF_CALL_double(REGISTER_CPU);
#undef REGISTER_CPU

}  // namespace tensorflow
