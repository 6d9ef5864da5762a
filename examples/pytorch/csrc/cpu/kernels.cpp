#include <ATen/ATen.h>

#include "../ops.h"

namespace demo {

at::Tensor scale_cpu(const at::Tensor& x, double factor) {
  return x * factor;
}

at::Tensor scale_vectorized(const at::Tensor& x, double factor) {
  return x.clone(at::MemoryFormat::Contiguous).mul_(factor);
}

at::Tensor rms_norm_cpu(const at::Tensor& x, const at::Tensor& weight, double eps) {
  return x * (x.square().mean(-1, true) + eps).rsqrt() * weight;
}

at::Tensor top_share_cpu(const at::Tensor& x, int64_t k, bool sorted) {
  return std::get<0>(x.topk(k, -1, true, sorted)) / x.sum(-1, true);
}

} // namespace demo
