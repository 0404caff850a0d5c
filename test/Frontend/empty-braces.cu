// Of the assignments that take `{}`, nvcc chooses the one that moves.
// RUN: %nvcc -arch=sm_90 -ptx %s -o %t && FileCheck %s < %t
// RUN: %nvcc -gencode arch=compute_80,code=sm_80 -gencode arch=compute_90,code=sm_90 -std=c++11 -c %s -o %t
// RUN: not %nvcc -DONLY_COPIES -ptx %s -o %t 2>&1 | FileCheck %s --check-prefix=ERROR

#include <cuda_bf16.h>
#include <cuda_fp16.h>

struct Raw {
  int Value = 7;
};

struct Number {
  int Value = 1;
  __device__ void operator=(const Number &From) { Value = From.Value + 200; }
  __device__ void operator=(const Raw &From) { Value = From.Value + 300; }
#ifndef ONLY_COPIES
  __device__ void operator=(Number &&From) { Value = From.Value + 100; }
#endif
};

// CHECK-LABEL: .entry moved(
// CHECK:       st.global.b32 {{.*}}, 101;
// ERROR: error: use of overloaded operator '=' is ambiguous
extern "C" __global__ void moved(Number *Out) { *Out = {}; }

template <typename T> __device__ void clear(T &Value) { Value = {}; }

// CHECK-LABEL: .entry cleared(
// CHECK-COUNT-3: st.global.b32 {{.*}}, 0;
extern "C" __global__ void cleared(half2 *Pair, nv_bfloat162 *Other,
                                   int *Count) {
  clear(*Pair);
  clear(*Other);
  clear(*Count);
}
