#include "tensorflow/compiler/tf2xla/xla_op_kernel.h"
#include "tensorflow/compiler/tf2xla/xla_op_registry.h"

namespace tensorflow {

class RectifyXlaOp : public XlaOpKernel {
 public:
  using XlaOpKernel::XlaOpKernel;

  void Compile(XlaOpKernelContext* context) override { context->SetOutput(0, xla::Abs(context->Input(0))); }
};

// XLA's backends show as further rows of the op's table.
REGISTER_XLA_OP(Name("Demo>Rectify").TypeConstraint("T", kFloatTypes), RectifyXlaOp);

class RectifyByMaxXlaOp : public XlaOpKernel {
 public:
  using XlaOpKernel::XlaOpKernel;

  void Compile(XlaOpKernelContext* context) override {
    context->SetOutput(0, xla::Max(context->Input(0), xla::Neg(context->Input(0))));
  }
};

// A backend's own lowering hides the generic one altogether, so on the GPU the op compiles for float alone.
REGISTER_XLA_OP(Name("Demo>Rectify").Device(DEVICE_GPU_XLA_JIT).TypeConstraint("T", DT_FLOAT), RectifyByMaxXlaOp);

}  // namespace tensorflow
