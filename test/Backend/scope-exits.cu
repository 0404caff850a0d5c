// RUN: %nvcc -arch=sm_90 -ptx %s -o %t
// RUN: FileCheck %s --implicit-check-not=selp.b32 --implicit-check-not=mov.pred < %t

// Each exit is a branch, with no number that says which one was taken.
// CHECK-LABEL: .entry skipsAndStops(
// CHECK:       ex2
extern "C" __global__ void skipsAndStops(const float *In, float *Out, int N) {
  float Sum = 0, Own = Out[threadIdx.x];
  for (int J = 0; J < N; ++J) {
    float Next = In[J];
    if (Next > Own)
      continue;
    float Weight = __expf(Next - Own);
    if (Weight < 0.1f)
      continue;
    float More = Sum + Weight * In[J + N];
    if (More > 9)
      break;
    Sum = More;
  }
  Out[threadIdx.x] = Sum;
}

// CHECK-LABEL: .entry searches(
// CHECK:       st.global
extern "C" __global__ void searches(const int *Keys, float *Values, int N) {
  int Wanted = Keys[N + threadIdx.x], Passed = 0;
  float Found = 1;
  for (int J = 0; J < N; ++J) {
    int Key = Keys[J];
    if (Key > Wanted) {
      Passed = J;
      break;
    }
    if (Key == Wanted) {
      Found = Values[J];
      break;
    }
  }
  Values[Passed] = Found;
}

// A destructor runs on each way out.
// CHECK-LABEL: .entry destroys(
// CHECK:       atom.global.add
struct Counter {
  int *Count;
  __device__ ~Counter() { atomicAdd(Count, 1); }
};
extern "C" __global__ void destroys(const int *In, int *Count) {
  Counter Leaving = {Count};
  if (int Next = In[threadIdx.x]; Next < 0)
    return;
  Count[1] = 1;
}
