#include <torch/library.h>

at::Tensor scale_cpu(const at::Tensor& x, double factor);
at::Tensor scale_fast(const at::Tensor& x, double factor);
at::Tensor shift_cpu(const at::Tensor& x);
at::Tensor shift_cuda(const at::Tensor& x);

TORCH_LIBRARY(demo, m) {
  m.def("scale(Tensor x, float factor) -> Tensor");
  m.def("shift(Tensor x) -> Tensor");
}

TORCH_LIBRARY_IMPL(demo, CPU, m) {
  m.impl("scale", &scale_cpu);
  m.impl("shift", &shift_cpu);
  m.impl("scale", &scale_fast);
}

#ifdef USE_CUDA
TORCH_LIBRARY_IMPL(demo, CUDA, m) {
  m.impl("shift", &shift_cuda);
}
#endif
