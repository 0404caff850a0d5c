// The harness of scripts/kernel-speed. Each file here adds cases, and main.cu
// runs them.

#ifndef SPANCC_KERNELS_SPEED_H
#define SPANCC_KERNELS_SPEED_H

#include "../check.h"
#include <functional>

/// Defines a case, whose body makes its inputs and ends by calling measure().
#define CASE(Name)                                                             \
  static void Name##Case();                                                    \
  static const bool Name##Added = addCase(#Name, Name##Case);                  \
  static void Name##Case()

/// A grid-stride loop.
#define EACH(I, N)                                                             \
  for (int I = blockIdx.x * blockDim.x + threadIdx.x; I < (N);                 \
       I += blockDim.x * gridDim.x)

bool addCase(const char *Name, void (*Body)());

/// Prints the median time of \p Launch, after a warm-up.
void printTime(const std::function<void()> &Launch);

/// Prints a hash of every byte of a result.
void printHash(const void *Data, size_t Bytes);

/// A seed that no earlier array of this case had.
unsigned nextSeed();

inline __device__ unsigned long long scramble(unsigned long long Bits) {
  Bits *= 0x9e3779b97f4a7c15;
  Bits = (Bits ^ Bits >> 30) * 0xbf58476d1ce4e5b9;
  return (Bits ^ Bits >> 27) * 0x94d049bb133111eb;
}

template <typename T>
__global__ void fillRandom(T *Values, size_t Size, double Low, double Range,
                           unsigned Seed) {
  size_t I = size_t(blockIdx.x) * blockDim.x + threadIdx.x;
  unsigned long long Bits = scramble(I + (size_t(Seed) << 40));
  if (I < Size)
    Values[I] = T(fma(double(Bits >> 32) * 0x1p-32, Range, Low));
}

inline unsigned blocksFor(size_t Size, unsigned Threads = 256) {
  return (Size + Threads - 1) / Threads;
}

/// Random values in [Low, High), the same whichever compiler built this.
template <typename T> class RandomArray : public DeviceArray<T> {
public:
  RandomArray(size_t Size, double Low = -1, double High = 1)
      : DeviceArray<T>(Size) {
    fillRandom<<<blocksFor(Size), 256>>>(this->data(), Size, Low, High - Low,
                                         nextSeed());
  }
};

/// Prints a first launch's hash and evenly spaced results, and then its time.
template <typename T>
void measure(const DeviceArray<T> &Output,
             const std::function<void()> &Launch) {
  Launch();
  CHECK(cudaGetLastError());
  printHash(Output.data(), Output.size() * sizeof(T));
  size_t Step = Output.size() / 1000 | 1;
  std::vector<T> Sample(Output.size() / Step);
  CHECK(cudaMemcpy2D(Sample.data(), sizeof(T), Output.data(), Step * sizeof(T),
                     sizeof(T), Sample.size(), cudaMemcpyDeviceToHost));
  for (T Value : Sample)
    std::printf(" %.17g", double(Value));
  printTime(Launch);
}

template <typename T, typename Combine>
__device__ T acrossWarp(T Value, Combine Operation) {
  for (int Step = 16; Step > 0; Step /= 2)
    Value = Operation(Value, __shfl_xor_sync(0xffffffff, Value, Step));
  return Value;
}

inline __device__ float warpSum(float Value) {
  return acrossWarp(Value, [](float A, float B) { return A + B; });
}

inline __device__ float warpMax(float Value) {
  return acrossWarp(Value, [](float A, float B) { return fmaxf(A, B); });
}

#endif
