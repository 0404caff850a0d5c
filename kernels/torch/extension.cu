// A typical PyTorch extension: one small kernel behind all of torch's headers.

#include <torch/extension.h>

#include <ATen/OpMathType.h>
#include <ATen/cuda/CUDAContext.h>
#include <c10/cuda/CUDAGuard.h>

/// Computes silu(Gate) * Value.
template <typename T>
__global__ void swigluKernel(const T *Gate, const T *Value, T *Out, int64_t N) {
  using Wide = at::opmath_type<T>;
  int64_t I = int64_t(blockIdx.x) * blockDim.x + threadIdx.x;
  if (I >= N)
    return;
  Wide X = Gate[I];
  Out[I] = X / (1 + exp(-X)) * Wide(Value[I]);
}

at::Tensor swiglu(const at::Tensor &Gate, const at::Tensor &Value) {
  TORCH_CHECK(Gate.is_cuda() && Gate.device() == Value.device(),
              "both tensors must be on one GPU");
  TORCH_CHECK(Gate.sizes() == Value.sizes(), "the shapes differ");
  c10::cuda::CUDAGuard Guard(Gate.device());
  at::Tensor A = Gate.contiguous(), B = Value.contiguous();
  at::Tensor Out = at::empty_like(A);
  int64_t N = Out.numel();
  if (N == 0)
    return Out;
  AT_DISPATCH_FLOATING_TYPES_AND2(
      at::kHalf, at::kBFloat16, A.scalar_type(), "swiglu", [&] {
        swigluKernel<<<(N + 255) / 256, 256, 0,
                       at::cuda::getCurrentCUDAStream()>>>(
            A.data_ptr<scalar_t>(), B.data_ptr<scalar_t>(),
            Out.data_ptr<scalar_t>(), N);
      });
  C10_CUDA_KERNEL_LAUNCH_CHECK();
  return Out;
}

PYBIND11_MODULE(TORCH_EXTENSION_NAME, Module) { Module.def("swiglu", swiglu); }
