// A block copies each tile by a short loop, whose trips may differ between
// threads. Its loads are made together, and ahead if nothing is in the way.
// RUN: %nvcc -arch=sm_80 -ptx %s -o %t && FileCheck %s < %t

#define KERNEL(Name, Size, Pragma, ...)                                        \
  extern "C" __global__ void Name(const float *In, float *Out, int N) {        \
    __shared__ float Tile[Size];                                               \
    float Sum = 0;                                                             \
    _Pragma("unroll 1") for (int I = 0; I < N; I += (Size)) {                  \
      Pragma for (int J = threadIdx.x; J < (Size); J += 128) Tile[J] =         \
          In[I + J];                                                           \
      __syncthreads();                                                         \
      Sum += Tile[N % (Size)];                                                 \
      __VA_ARGS__;                                                             \
      __syncthreads();                                                         \
    }                                                                          \
    Out[threadIdx.x] = Sum;                                                    \
  }

// CHECK-LABEL:   .entry ahead(
// CHECK-COUNT-3: ld.global
// CHECK-COUNT-3: st.shared
// CHECK:         bar.sync
// CHECK-COUNT-3: ld.global
// CHECK:         ld.shared
KERNEL(ahead, 300, )

// CHECK-LABEL:   .entry asked(
// CHECK:         bar.sync
// CHECK-COUNT-4: ld.global
// CHECK:         ld.shared
KERNEL(asked, 512, _Pragma("unroll"))

// CHECK-LABEL:   .entry together(
// CHECK-NOT:     st.shared
// CHECK:         ld.global
// CHECK-NOT:     st.shared
// CHECK:         ld.global
// CHECK-NOT:     st.shared
// CHECK:         ld.global
// CHECK-COUNT-3: st.shared
// CHECK-NOT:     ld.global
// CHECK:         ret;
KERNEL(together, 300, , Out[I] = Sum)

// CHECK-LABEL: .entry tooLong(
// CHECK:       bar.sync
// CHECK-NOT:   ld.global
// CHECK:       ret;
KERNEL(tooLong, 4096, )

// CHECK-LABEL: .entry forbidden(
// CHECK:       ld.global
// CHECK-NOT:   ld.global
// CHECK:       ret;
KERNEL(forbidden, 512, _Pragma("unroll 1"))
