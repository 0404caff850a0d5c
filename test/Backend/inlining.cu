// Functions are inlined as under nvcc, and recursion and __noinline__ stop it.
// RUN: %nvcc -arch=sm_90 -ptx %s -o %t && FileCheck %s < %t

__device__ __forceinline__ int depth(const int *Tree, int I) {
  return I ? 1 + max(depth(Tree, Tree[I]), depth(Tree, Tree[I + 1])) : 0;
}
__device__ __noinline__ int kept(int X) { return X + 1; }

__device__ float large(float X, float Y) {
#pragma unroll
  for (int I = 0; I < 500; ++I)
    X = X * Y + 1;
  return X;
}

// CHECK-LABEL: .entry kernel(
// CHECK-NOT: large
// CHECK:     call{{.*}}depth
// CHECK:     call{{.*}}kept
// CHECK-NOT: large
extern "C" __global__ void kernel(int *Tree, float *Out) {
  Out[0] = large(Out[1], Out[2]);
  Tree[0] = kept(depth(Tree, Tree[0]));
  Out[3] = large(Out[4], Out[5]);
}

template <int Steps> __device__ float huge(float X, float Y) {
#pragma unroll
  for (int I = 0; I < Steps; ++I)
    X = X * Y + 1;
  return X;
}

// CHECK-LABEL: .entry withinBudget(
// CHECK-NOT: call
// CHECK:     ret;
extern "C" __global__ void withinBudget(float *Out) {
  Out[0] = huge<12000>(Out[1], Out[2]);
  Out[3] = huge<3000>(huge<3000>(Out[4], Out[5]), Out[6]);
}

// CHECK-LABEL: .entry pastBudget(
// CHECK-COUNT-4: call.uni{{.*}}huge
extern "C" __global__ void pastBudget(float *Out) {
  Out[0] = huge<3000>(huge<3000>(Out[1], Out[2]), Out[3]);
  Out[4] = huge<3000>(huge<3000>(Out[5], Out[6]), Out[7]);
}

__device__ void refine(float *Items) {
  float X = Items[0];
#pragma unroll
  for (int I = 0; I < 3000; ++I)
    X = X * Items[1] + 1;
  Items[0] = X;
}

// With a local array, a call counts for half.
// CHECK-LABEL: .entry withArray(
// CHECK-NOT: call
// CHECK:     ret;
extern "C" __global__ void withArray(float *Out) {
  float Items[2] = {Out[0], Out[1]};
  refine(Items), refine(Items), refine(Items), refine(Items);
  *Out = Items[0];
}

__device__ int odd(const int *Next, int I);
__device__ int even(const int *Next, int I) {
  return I ? odd(Next, Next[I]) * odd(Next, Next[I + 1]) : 1;
}
__device__ int odd(const int *Next, int I) {
  return I ? even(Next, Next[I]) + even(Next, Next[I + 1]) : 0;
}

// CHECK-LABEL: .entry mutual(
// CHECK: call.uni{{.*}}{{even|odd}}
extern "C" __global__ void mutual(int *Next) { *Next = even(Next, *Next); }

__device__ double ratio(double A, double B) {
  while (A > B)
    A *= 0.75;
  return A / B;
}

// CHECK-LABEL: .entry squared(
// CHECK:       div.rn.f64
// CHECK-NOT:   div.rn.f64
// CHECK:       ret;
extern "C" __global__ void squared(double *Out, double A, double B) {
  *Out = ratio(A, B) * ratio(A, B);
}
