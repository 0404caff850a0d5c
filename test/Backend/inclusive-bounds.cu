// A loop up to and with an unsigned bound is unrolled like any other.
// RUN: %nvcc -arch=sm_90 -ptx %s -o %t && FileCheck %s < %t

template <typename T>
__global__ void window(const float *In, float *Out, T First, T Last) {
  float Sum = 0;
  for (T J = First + threadIdx.x; J <= Last; ++J)
    Sum += In[J];
  *Out = Sum;
}

// The remainder is the count's last bits.
// CHECK-LABEL: .entry _Z6windowIjE
// CHECK:       and.b32 {{.*}}, 3;
template __global__ void window(const float *, float *, unsigned, unsigned);

// CHECK-LABEL: .entry _Z6windowImE
// CHECK:       and.b{{32|64}} {{.*}}, 3;
template __global__ void window(const float *, float *, size_t, size_t);
