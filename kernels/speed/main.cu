// Prints a line for each case: its name, a hash and a sample of its results,
// and its time in microseconds. Arguments name the cases; the default is all.

#include "speed.h"
#include <algorithm>
#include <map>
#include <string>

static unsigned Seed;

static std::map<std::string, void (*)()> &cases() {
  static std::map<std::string, void (*)()> Cases;
  return Cases;
}

bool addCase(const char *Name, void (*Body)()) {
  return cases().emplace(Name, Body).second;
}

unsigned nextSeed() { return ++Seed; }

__global__ void hashWords(const unsigned *Words, size_t Size,
                          unsigned long long *Hash) {
  size_t I = size_t(blockIdx.x) * blockDim.x + threadIdx.x;
  unsigned long long Sum =
      acrossWarp(I < Size ? scramble(I << 32 | Words[I]) : 0,
                 [](auto A, auto B) { return A + B; });
  if (threadIdx.x % 32 == 0)
    atomicAdd(Hash, Sum);
}

void printHash(const void *Data, size_t Bytes) {
  DeviceArray<unsigned long long> Hash(1);
  hashWords<<<blocksFor(Bytes / 4), 256>>>(static_cast<const unsigned *>(Data),
                                           Bytes / 4, Hash);
  std::printf(" %llx", Hash.read().front());
}

void printTime(const std::function<void()> &Launch) {
  constexpr int WarmUps = 5, Runs = 21;
  cudaEvent_t Marks[Runs + 1];
  for (cudaEvent_t &Mark : Marks)
    CHECK(cudaEventCreate(&Mark));
  for (int I = 0; I < WarmUps; ++I)
    Launch();
  // The launches queue up, so the GPU never waits for the host between marks.
  CHECK(cudaEventRecord(Marks[0]));
  for (int I = 1; I <= Runs; ++I) {
    Launch();
    CHECK(cudaEventRecord(Marks[I]));
  }
  CHECK(cudaDeviceSynchronize());
  float Milliseconds[Runs];
  for (int I = 0; I < Runs; ++I)
    CHECK(cudaEventElapsedTime(&Milliseconds[I], Marks[I], Marks[I + 1]));
  std::sort(Milliseconds, Milliseconds + Runs);
  std::printf(" %g\n", 1000 * Milliseconds[Runs / 2]);
  for (cudaEvent_t Mark : Marks)
    CHECK(cudaEventDestroy(Mark));
}

int main(int Count, char **Arguments) {
  requireGpu(8);
  for (auto &[Name, Body] : cases()) {
    if (Count > 1 && !std::count(Arguments + 1, Arguments + Count, Name))
      continue;
    Seed = 0;
    std::printf("%s", Name.c_str());
    Body();
  }
}
