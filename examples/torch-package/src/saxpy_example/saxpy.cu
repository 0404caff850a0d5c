#include <ATen/core/Tensor.h>
#include <ATen/ops/empty_like.h>
#include <c10/cuda/CUDAException.h>
#include <c10/cuda/CUDAGuard.h>
#include <torch/library.h>

static __global__ void saxpyKernel(float A, const float *X, const float *Y,
                                   float *Out, int64_t Size) {
  int64_t Index = int64_t(blockIdx.x) * blockDim.x + threadIdx.x;
  if (Index < Size)
    Out[Index] = A * X[Index] + Y[Index];
}

static at::Tensor saxpy(double A, const at::Tensor &X, const at::Tensor &Y) {
  TORCH_CHECK(X.sizes() == Y.sizes() && X.device() == Y.device(),
              "x and y must have one shape and one device");
  c10::cuda::CUDAGuard Guard(X.device());
  at::Tensor DenseX = X.contiguous(), DenseY = Y.contiguous();
  at::Tensor Out = at::empty_like(DenseX);
  if (int64_t Size = Out.numel()) {
    constexpr int Threads = 256;
    saxpyKernel<<<(Size + Threads - 1) / Threads, Threads, 0,
                  c10::cuda::getCurrentCUDAStream()>>>(
        float(A), DenseX.data_ptr<float>(), DenseY.data_ptr<float>(),
        Out.data_ptr<float>(), Size);
    C10_CUDA_KERNEL_LAUNCH_CHECK();
  }
  return Out;
}

TORCH_LIBRARY(saxpy_example, Library) {
  Library.def("saxpy(float a, Tensor x, Tensor y) -> Tensor");
}

TORCH_LIBRARY_IMPL(saxpy_example, CUDA, Library) {
  Library.impl("saxpy", saxpy);
}
