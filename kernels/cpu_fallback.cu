// One program for machines with and without CUDA. Linked with --cudart=lazy it
// starts even where none of NVIDIA's libraries is installed.

#include "check.h"

__host__ __device__ unsigned collatzSteps(unsigned long long N) {
  unsigned Steps = 0;
  for (; N != 1; ++Steps)
    N = N % 2 ? 3 * N + 1 : N / 2;
  return Steps;
}

__global__ void countSteps(unsigned *Steps) {
  unsigned I = blockIdx.x * blockDim.x + threadIdx.x;
  Steps[I] = collatzSteps(I + 1);
}

int main() {
  constexpr unsigned Blocks = 4, Threads = 256;
  std::vector<unsigned> Steps(Blocks * Threads);
  int Devices = 0;
  cudaError_t Status = cudaGetDeviceCount(&Devices);
  if (Status == cudaSuccess && Devices > 0) {
    std::puts("on the GPU");
    DeviceArray<unsigned> Result(Steps.size());
    countSteps<<<Blocks, Threads>>>(Result);
    Steps = Result.read();
  } else {
    std::printf("on the CPU: %s\n", cudaGetErrorString(Status));
    for (unsigned I = 0; I < Steps.size(); ++I)
      Steps[I] = collatzSteps(I + 1);
  }
  expect<unsigned>("steps", {Steps[0], Steps[26], Steps[870]}, {0, 111, 178});
  return pass();
}
