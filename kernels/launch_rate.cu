// Launches a tiny kernel many times, and prints what one launch costs the host.
// Built with --cudart=lazy and with --cudart=shared, it shows what the lazy
// stubs add.

#include "check.h"

#include <algorithm>
#include <chrono>

__global__ void increment(unsigned *Count) { ++*Count; }

int main() {
  requireGpu();
  // A batch fits in the driver's queue, so that no launch waits for the GPU.
  constexpr unsigned Batches = 400, Launches = 500;
  DeviceArray<unsigned> Count(1);
  std::vector<double> Nanoseconds;
  for (unsigned Batch = 0; Batch < Batches; ++Batch) {
    auto Start = std::chrono::steady_clock::now();
    for (unsigned I = 0; I < Launches; ++I)
      increment<<<1, 1>>>(Count);
    std::chrono::duration<double, std::nano> Time =
        std::chrono::steady_clock::now() - Start;
    Nanoseconds.push_back(Time.count() / Launches);
    CHECK(cudaDeviceSynchronize());
  }
  std::sort(Nanoseconds.begin(), Nanoseconds.end());
  std::printf("%.0f ns per launch\n", Nanoseconds[Batches / 2]);
  expect<unsigned>("count", Count.read(), {Batches * Launches});
  return pass();
}
