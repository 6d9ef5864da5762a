#include <torch/library.h>

#include "ops.h"

TORCH_LIBRARY(demo, m) {
  m.def("scale(Tensor x, float factor) -> Tensor");
  m.def("rms_norm(Tensor x, Tensor weight, float eps=1e-6) -> Tensor");
  m.def("top_share(Tensor x, int k) -> Tensor");
}

TORCH_LIBRARY_IMPL(demo, CPU, m) {
  m.impl("scale", &demo::scale_cpu);
  m.impl("rms_norm", &demo::rms_norm_cpu);
  m.impl("top_share", &demo::top_share_cpu);
  m.impl("scale", &demo::scale_vectorized);
}
