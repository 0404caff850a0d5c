// A merge replaces one of two keys. LLVM stores through a choice of the two
// variables, and both must still be in registers.
// RUN: %nvcc -arch=sm_90 -ptx %s -o - | FileCheck %s --implicit-check-not=.local

#include <cub/block/block_merge_sort.cuh>

struct Edge {
  int From, To;
};

// CHECK: .entry sort(
extern "C" __global__ void sort(Edge *Edges) {
  using Sort = cub::BlockMergeSort<Edge, 128, 5>;
  __shared__ Sort::TempStorage Storage;
  Edge Own[5];
  for (int Item = 0; Item < 5; ++Item)
    Own[Item] = Edges[threadIdx.x * 5 + Item];
  Sort(Storage).Sort(Own, [](const Edge &A, const Edge &B) {
    return A.From != B.From ? A.From < B.From : A.To < B.To;
  });
  for (int Item = 0; Item < 5; ++Item)
    Edges[threadIdx.x * 5 + Item] = Own[Item];
}
