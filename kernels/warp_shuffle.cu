// A sum, a prefix sum and a vote across the lanes of each warp.

#include "check.h"

constexpr unsigned AllLanes = 0xffffffff;

__global__ void acrossLanes(const int *Values, int *Sums, int *Prefixes,
                            int *Positives) {
  int I = blockIdx.x * blockDim.x + threadIdx.x;
  int Lane = threadIdx.x % warpSize;
  int Value = Values[I], Sum = Value, Prefix = Value;
  for (int Step = 1; Step < warpSize; Step *= 2) {
    Sum += __shfl_xor_sync(AllLanes, Sum, Step);
    int Before = __shfl_up_sync(AllLanes, Prefix, Step);
    if (Lane >= Step)
      Prefix += Before;
  }
  Prefixes[I] = Prefix;
  int Count = __popc(__ballot_sync(AllLanes, Value > 0));
  if (Lane == 0) {
    Sums[I / warpSize] = Sum;
    Positives[I / warpSize] = Count;
  }
}

int main() {
  requireGpu();
  constexpr int Warps = 32, N = Warps * 32;
  auto Values = randomValues<int>(N, -1000, 1000);
  std::vector<int> Sums(Warps), Prefixes(N), Positives(Warps);
  for (int I = 0; I < N; ++I) {
    Prefixes[I] = Sums[I / 32] += Values[I];
    Positives[I / 32] += Values[I] > 0;
  }

  DeviceArray<int> Input(Values), GotSums(Warps), GotPrefixes(N),
      GotPositives(Warps);
  acrossLanes<<<N / 128, 128>>>(Input, GotSums, GotPrefixes, GotPositives);
  expect("sums", GotSums.read(), Sums);
  expect("prefixes", GotPrefixes.read(), Prefixes);
  expect("positives", GotPositives.read(), Positives);
  return pass();
}
