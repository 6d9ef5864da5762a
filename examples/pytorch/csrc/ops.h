#pragma once

#include <ATen/core/Tensor.h>

namespace demo {

at::Tensor scale_cpu(const at::Tensor& x, double factor);
at::Tensor scale_vectorized(const at::Tensor& x, double factor);
at::Tensor scale_cuda(const at::Tensor& x, double factor);

at::Tensor rms_norm_cpu(const at::Tensor& x, const at::Tensor& weight, double eps);
at::Tensor rms_norm_cuda(const at::Tensor& x, const at::Tensor& weight, double eps);

at::Tensor top_share_cpu(const at::Tensor& x, int64_t k, bool sorted);

} // namespace demo
