#include <ATen/ATen.h>
#include <c10/cuda/CUDAGuard.h>
#include <torch/library.h>

#include "../ops.h"

namespace demo {

at::Tensor scale_cuda(const at::Tensor& x, double factor) {
  const c10::cuda::CUDAGuard guard(x.device());
  return x * factor;
}

at::Tensor rms_norm_cuda(const at::Tensor& x, const at::Tensor& weight, double eps) {
  const c10::cuda::CUDAGuard guard(x.device());
  return x * (x.square().mean(-1, true) + eps).rsqrt() * weight;
}

} // namespace demo

TORCH_LIBRARY_IMPL(demo, CUDA, m) {
  m.impl("scale", &demo::scale_cuda);
  m.impl("rms_nrom", &demo::rms_norm_cuda);
}
