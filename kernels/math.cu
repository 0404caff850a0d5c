// The device's math library against the host's. Division and square root must
// agree exactly.

#include "check.h"

template <typename T> __host__ __device__ T rounded(T X) {
  return std::sqrt(X) / (X + 1);
}

template <typename T> __host__ __device__ T transcendental(T X) {
  return std::sin(X) + std::exp(-X) * std::log(X) + std::pow(X, T(0.3)) +
         std::erf(X);
}

template <typename T>
__global__ void evaluate(const T *X, T *Rounded, T *Transcendental) {
  int I = blockIdx.x * blockDim.x + threadIdx.x;
  Rounded[I] = rounded(X[I]);
  Transcendental[I] = transcendental(X[I]);
}

template <typename T> void compare(double Tolerance) {
  constexpr int N = 4096;
  auto Values = randomValues<T>(N, 0.01, 50);
  std::vector<T> Rounded, Transcendental;
  for (T X : Values) {
    Rounded.push_back(rounded(X));
    Transcendental.push_back(transcendental(X));
  }
  DeviceArray<T> Input(Values), GotRounded(N), GotTranscendental(N);
  evaluate<T><<<N / 256, 256>>>(Input, GotRounded, GotTranscendental);
  expect("rounded", GotRounded.read(), Rounded);
  expect("transcendental", GotTranscendental.read(), Transcendental, Tolerance);
}

int main() {
  requireGpu();
  compare<float>(2e-6);
  compare<double>(1e-14);
  return pass();
}
