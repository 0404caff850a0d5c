// y = a * x + y. With no library headers, its compile time is a compiler's
// fixed cost.

#include <cstdio>

__global__ void saxpy(int N, float A, const float *X, float *Y) {
  int I = blockIdx.x * blockDim.x + threadIdx.x;
  if (I < N)
    Y[I] = A * X[I] + Y[I];
}

int main() {
  constexpr int N = 1000;
  float Host[2 * N], *Device = nullptr;
  for (int I = 0; I < 2 * N; ++I)
    Host[I] = I;
  if (cudaError_t Status = cudaMalloc(&Device, sizeof Host)) {
    std::printf("SKIP: no GPU (%s)\n", cudaGetErrorName(Status));
    return 2;
  }
  cudaMemcpy(Device, Host, sizeof Host, cudaMemcpyHostToDevice);
  saxpy<<<(N + 255) / 256, 256>>>(N, 2, Device, Device + N);
  cudaMemcpy(Host, Device + N, N * sizeof(float), cudaMemcpyDeviceToHost);
  for (int I = 0; I < N; ++I)
    if (Host[I] != 3 * I + N) {
      std::printf("FAIL: y[%d] is %g (%s)\n", I, Host[I],
                  cudaGetErrorName(cudaGetLastError()));
      return 1;
    }
  std::puts("PASS");
}
