#include <stdio.h>

extern __device__ int Offset;
__device__ int scale(int Value);
__global__ void store(int *Out);

__global__ void call(int *Out) { Out[0] = scale(4) + Offset; }

int main() {
  int *Out = nullptr;
  if (cudaMallocManaged(&Out, 2 * sizeof(int)) != cudaSuccess)
    return 2;
  call<<<1, 1>>>(Out);
  store<<<1, 1>>>(Out + 1);
  cudaDeviceSynchronize();
  printf("%d %d %s\n", Out[0], Out[1], cudaGetErrorName(cudaGetLastError()));
  return Out[0] != 42 || Out[1] != 7;
}
