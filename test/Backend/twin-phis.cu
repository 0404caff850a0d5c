// A loop carries each element of a local array once.
// RUN: %nvcc -arch=sm_80 -ptx %s -o %t && FileCheck %s < %t

// A swap then takes four choices, and no moves.
// CHECK-LABEL: .entry nearest(
// CHECK-NOT:   // copy
// CHECK-COUNT-8: selp
// CHECK-NOT:   // copy
// CHECK:       ret;
struct Nearest {
  float Distances[4] = {1e9, 1e9, 1e9, 1e9};
  int Places[4] = {};

  template <typename T> static __device__ void swap(T &Left, T &Right) {
    T Old = Left;
    Left = Right;
    Right = Old;
  }
  __device__ void offer(float Distance, int Place) {
    if (Distance >= Distances[3])
      return;
    Distances[3] = Distance;
    Places[3] = Place;
#pragma unroll
    for (int I = 3; I > 0; --I)
      if (Distances[I] < Distances[I - 1]) {
        swap(Distances[I], Distances[I - 1]);
        swap(Places[I], Places[I - 1]);
      }
  }
};

extern "C" __global__ void nearest(int *Out, const float *In, int N) {
  Nearest Best;
#pragma unroll 1
  for (int J = 0; J < N; ++J)
    Best.offer(In[J], J);
  for (int K = 0; K < 4; ++K)
    Out[K] = Best.Places[K];
}
