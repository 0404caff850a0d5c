// The library whose launches scripts/launch-overhead times.

#include <chrono>

__global__ void nothing() {}

/// The host's nanoseconds for each of \p Count launches, or -1 if they fail.
extern "C" double timeLaunches(int Count) {
  auto Start = std::chrono::steady_clock::now();
  for (int I = 0; I < Count; ++I)
    nothing<<<1, 1>>>();
  std::chrono::duration<double, std::nano> Time =
      std::chrono::steady_clock::now() - Start;
  bool Failed = cudaGetLastError() || cudaDeviceSynchronize();
  return Failed ? -1 : Time.count() / Count;
}
