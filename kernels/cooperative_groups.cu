// A sum in two stages, with a barrier across the whole grid between them.

#include "check.h"
#include <cooperative_groups.h>
#include <numeric>

namespace cg = cooperative_groups;

constexpr int Blocks = 4, Threads = 256;

template <typename Tile> __device__ int sumOver(const Tile &Lanes, int Value) {
  for (unsigned Step = Lanes.size() / 2; Step > 0; Step /= 2)
    Value += Lanes.shfl_xor(Value, Step);
  return Value;
}

__global__ void sum(const int *Values, int *Partial, int *Total) {
#if __CUDA_ARCH__ >= 600
  cg::grid_group Grid = cg::this_grid();
  auto Warp = cg::tiled_partition<32>(cg::this_thread_block());
  int I = Grid.thread_rank();
  Partial[I / 32] = sumOver(Warp, Values[I]);
  Grid.sync();
  if (I < 32)
    *Total = sumOver(Warp, Partial[I]);
#endif
}

int main() {
  requireGpu(6);
  auto Values = randomValues<int>(Blocks * Threads, -1000, 1000);
  DeviceArray<int> Input(Values), Partial(32), Total(1);
  int *Pointers[] = {Input, Partial, Total};
  void *Arguments[] = {&Pointers[0], &Pointers[1], &Pointers[2]};
  CHECK(cudaLaunchCooperativeKernel(reinterpret_cast<void *>(sum), Blocks,
                                    Threads, Arguments));
  expect("total", Total.read(),
         {std::accumulate(Values.begin(), Values.end(), 0)});
  return pass();
}
