// What the programs in this folder share. Each prints PASS and exits with 0,
// prints FAIL and exits with 1, or prints SKIP and exits with 2 when it has no
// GPU to run on.

#ifndef SPANCC_KERNELS_CHECK_H
#define SPANCC_KERNELS_CHECK_H

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <random>
#include <vector>

#define CHECK(Call) checkCuda(Call, #Call)

inline void checkCuda(cudaError_t Status, const char *What) {
  if (Status == cudaSuccess)
    return;
  std::printf("FAIL: %s: %s\n", What, cudaGetErrorName(Status));
  std::exit(1);
}

/// Ends the program unless there is a GPU of at least this major version.
inline void requireGpu(int Major = 3) {
  int Found = 0;
  cudaError_t Status =
      cudaDeviceGetAttribute(&Found, cudaDevAttrComputeCapabilityMajor, 0);
  if (Status == cudaSuccess && Found >= Major)
    return;
  std::printf("SKIP: no GPU of compute capability %d.0 or later (%s)\n", Major,
              cudaGetErrorName(Status));
  std::exit(2);
}

/// An array in the GPU's memory.
template <typename T> class DeviceArray {
public:
  explicit DeviceArray(size_t Size) : Size(Size) {
    CHECK(cudaMalloc(&Data, Size * sizeof(T)));
    CHECK(cudaMemset(Data, 0, Size * sizeof(T)));
  }
  explicit DeviceArray(const std::vector<T> &Values)
      : DeviceArray(Values.size()) {
    CHECK(cudaMemcpy(Data, Values.data(), Size * sizeof(T),
                     cudaMemcpyHostToDevice));
  }
  DeviceArray(const DeviceArray &) = delete;
  DeviceArray &operator=(const DeviceArray &) = delete;
  ~DeviceArray() { cudaFree(Data); }

  operator T *() const { return Data; }
  T *data() const { return Data; }
  size_t size() const { return Size; }

  /// Waits for the kernels before it, and fails if one of them did.
  std::vector<T> read() const {
    CHECK(cudaGetLastError());
    std::vector<T> Values(Size);
    CHECK(cudaMemcpy(Values.data(), Data, Size * sizeof(T),
                     cudaMemcpyDeviceToHost));
    return Values;
  }

private:
  T *Data = nullptr;
  size_t Size;
};

/// Returns values in [Low, High): the same ones for the same seed.
template <typename T>
std::vector<T> randomValues(size_t Size, double Low, double High,
                            unsigned Seed = 1) {
  std::mt19937 Engine(Seed);
  std::vector<T> Values(Size);
  for (T &Value : Values)
    Value = static_cast<T>(Low + (High - Low) * (Engine() / 4294967296.0));
  return Values;
}

/// Fails unless each value is within Tolerance * (1 + |expected|).
template <typename T>
void expect(const char *What, const std::vector<T> &Got,
            const std::vector<T> &Expected, double Tolerance = 0) {
  for (size_t I = 0; I < Expected.size(); ++I) {
    double Have = Got.at(I), Want = Expected[I];
    if (std::fabs(Have - Want) <= Tolerance * (1 + std::fabs(Want)))
      continue;
    std::printf("FAIL: %s[%zu] is %.17g, not %.17g\n", What, I, Have, Want);
    std::exit(1);
  }
}

inline int pass() {
  std::puts("PASS");
  return 0;
}

#endif
