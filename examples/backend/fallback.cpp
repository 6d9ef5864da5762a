#include <ATen/native/CPUFallback.h>
#include <torch/library.h>

namespace accelerator {

// An op with no kernel for this backend copies its tensors to the CPU and runs there.
void run_on_cpu(const c10::OperatorHandle& op, torch::jit::Stack* stack) { at::native::cpu_fallback(op, stack); }

TORCH_LIBRARY_IMPL(_, PrivateUse1, m) { m.fallback(torch::CppFunction::makeFromBoxedFunction<&run_on_cpu>()); }

}  // namespace accelerator
