// An unrolled loop has the counters that ptxas handles best.
// RUN: %nvcc -arch=sm_80 -ptx %s -o %t && FileCheck %s < %t

// CHECK-LABEL: .entry largest(
// CHECK-NOT: or.b32
// CHECK:     add.s32 [[LEFT:%r[0-9]+]], [[LEFT]], -4;
// CHECK:     setp.ne.b32 %p{{[0-9]+}}, [[LEFT]], 0;
extern "C" __global__ void largest(const float *In, int *Out, unsigned N) {
  float Most = 0;
  int Best = 0;
  for (unsigned I = 0; I < N; ++I)
    if (float X = In[I],
        Y = fabsf(X * X * X - X) * (X + 1) * (X + 2) * (X + 3) * (X + 4);
        Y > Most) {
      Most = Y;
      Best = I;
    }
  *Out = Best;
}

// Below 2^31 trips, the test is an ordered one.
// CHECK-LABEL: .entry clamped(
// CHECK:      add.s32 [[DONE:%r[0-9]+]], [[DONE]], 4;
// CHECK-NEXT: setp.lt.s32 %p{{[0-9]+}}, [[DONE]],
extern "C" __global__ void clamped(const float *In, float *Out, int From,
                                   int To) {
  float Sum = 0;
  for (int I = max(From, 0); I < To; ++I)
    Sum += In[I];
  *Out = Sum;
}

// A tiny loop's remainder comes after it. This one may make 2^31 trips or more,
// so it starts over until its count is reached.
// CHECK-LABEL: .entry window(
// CHECK:      ld.global
// CHECK-NOT:  bra
// CHECK:      ld.global{{.*}}+12]
// CHECK:      setp.lt.s32 %p{{[0-9]+}}, [[DONE:%r[0-9]+]], [[ALL:%r[0-9]+]];
// CHECK-NEXT: bra
// CHECK:      setp.ne.b32 %p{{[0-9]+}}, [[DONE]], [[ALL]];
// CHECK-NEXT: bra
extern "C" __global__ void window(const float *In, float *Out, int From,
                                  int To) {
  float Most = 0;
  for (int I = From + threadIdx.x; I < To; ++I)
    Most = fmaxf(Most, In[I]);
  *Out = Most;
}

// It comes first where all threads make as many trips.
// CHECK-LABEL: .entry taps(
// CHECK:       ld.global
// CHECK:       bra
// CHECK:       ld.global{{.*}}+12]
// CHECK-NOT:   ld.global
// CHECK:       ret;
extern "C" __global__ void taps(const float *In, float *Out, int Radius) {
  float Most = 0;
  for (int I = -Radius; I <= Radius; ++I)
    Most = fmaxf(Most, In[int(threadIdx.x) + I]);
  *Out = Most;
}

__constant__ float3 Points[1000];

// The remainder's steps of 12 bytes would keep ptxas from joining the loads.
// CHECK-LABEL: .entry remainder_apart(
// CHECK:       add.s32 [[MAIN:%r[0-9]+]], [[MAIN]], 48;
// CHECK-NOT:   add.s32 [[MAIN]], [[MAIN]], 12;
// CHECK:       ret;
extern "C" __global__ void remainder_apart(float *Out, int Count) {
  float Sum = 0;
  for (int I = 0; I < Count; ++I)
    Sum += __sinf(Points[I].x * Sum + Points[I].y) * __cosf(Points[I].z) +
           __expf(Sum) * Points[I].x + __log2f(Points[I].y);
  *Out = Sum;
}

// Not if ptxas would make no copies of it.
// CHECK-LABEL: .entry coordinates(
// CHECK-NOT:   {low, high}
// CHECK:       ret;
extern "C" __global__ void coordinates(long *Out, const long *Sizes, int Rank) {
  long Rest = Out[threadIdx.x], Sum = 0;
  for (int Axis = Rank - 1; Axis >= 0; --Axis) {
    Sum += Rest % Sizes[Axis];
    Rest /= Sizes[Axis];
  }
  *Out = Sum;
}
