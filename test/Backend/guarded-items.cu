// The read-only loads of a thread's guarded items come before its first store.
// RUN: %nvcc -arch=sm_80 -ptx %s -o %t && FileCheck %s < %t

#define KERNEL(Name, Restrict, After)                                          \
  extern "C" __global__ void Name(const float *Restrict In,                    \
                                  float *Restrict Out, int N) {                \
    _Pragma("unroll") for (int Item = 0; Item < 3; ++Item) {                   \
      int I = (blockIdx.x * 3 + Item) * blockDim.x + threadIdx.x;              \
      if (I < N)                                                               \
        Out[I] = tanhf(In[I]);                                                 \
      After;                                                                   \
    }                                                                          \
  }

// CHECK-LABEL: .entry readOnly(
// CHECK-NOT:   st.global
// CHECK:       ld.global
// CHECK-NOT:   st.global
// CHECK:       ld.global
// CHECK-NOT:   st.global
// CHECK:       ld.global
KERNEL(readOnly, __restrict__, )

// CHECK-LABEL: .entry mayOverlap(
// CHECK:       st.global
// CHECK:       ld.global
KERNEL(mayOverlap, , )

// CHECK-LABEL: .entry mayStop(
// CHECK:       st.global
// CHECK:       ld.global
KERNEL(mayStop, __restrict__, if (I == N) __trap())
