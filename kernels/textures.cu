// Writes an image through a surface, and reads it back through a texture that
// interpolates between neighbours.

#include "check.h"

constexpr int N = 32;

__global__ void paint(cudaSurfaceObject_t Surface) {
  int X = threadIdx.x, Y = blockIdx.x;
  surf2Dwrite(float(2 * X + 100 * Y), Surface, X * sizeof(float), Y);
}

__global__ void sampleBetween(cudaTextureObject_t Texture, float *Samples) {
  int X = threadIdx.x, Y = blockIdx.x;
  Samples[Y * N + X] = tex2D<float>(Texture, X + 1.0f, Y + 0.5f);
}

int main() {
  requireGpu();
  cudaChannelFormatDesc Format = cudaCreateChannelDesc<float>();
  cudaResourceDesc Image = {};
  Image.resType = cudaResourceTypeArray;
  CHECK(cudaMallocArray(&Image.res.array.array, &Format, N, N,
                        cudaArraySurfaceLoadStore));
  cudaTextureDesc Sampling = {};
  Sampling.addressMode[0] = Sampling.addressMode[1] = cudaAddressModeClamp;
  Sampling.filterMode = cudaFilterModeLinear;
  cudaSurfaceObject_t Surface;
  cudaTextureObject_t Texture;
  CHECK(cudaCreateSurfaceObject(&Surface, &Image));
  CHECK(cudaCreateTextureObject(&Texture, &Image, &Sampling, nullptr));

  DeviceArray<float> Samples(N * N);
  paint<<<N, N>>>(Surface);
  sampleBetween<<<N, N>>>(Texture, Samples);
  std::vector<float> Expected;
  for (int Y = 0; Y < N; ++Y)
    for (int X = 0; X < N; ++X)
      Expected.push_back(2 * X + (X < N - 1) + 100 * Y);
  expect("samples", Samples.read(), Expected);
  return pass();
}
