// An index that both arms of a branch compute is still known after them.
// RUN: %nvcc -arch=sm_90 -ptx %s -o %t && FileCheck %s < %t

__shared__ int Tile[1024];

template <int Offset> __device__ void body(int *Out, int Count) {
  Tile[threadIdx.x] = Count;
  int Index;
  if (Count > 7) {
    if (Count & 1)
      __threadfence();
    Out[0] = Index = threadIdx.y + 96;
    __threadfence_block();
  } else {
    __syncwarp();
    Out[1] = Index = threadIdx.y + Offset;
  }
  __syncthreads();
  Out[2] = Tile[Index];
}

// CHECK-LABEL: .entry same(
// CHECK: ld.shared.b32 {{.*}}+384];
extern "C" __global__ void same(int *Out, int Count) { body<96>(Out, Count); }

// CHECK-LABEL: .entry different(
// CHECK: ld.shared.b32 {{.*}}, [%r{{[0-9]+}}];
extern "C" __global__ void different(int *Out, int Count) {
  body<80>(Out, Count);
}

// A load is handed on: each corner of the polygon is read once.
// CHECK-LABEL: .entry area(
// CHECK:       .pragma "nounroll";
// CHECK:       ld.global
// CHECK-NOT:   ld.global
// CHECK:       ret;
extern "C" __global__ void area(float *Out, const float2 *Corners) {
  float Sum = 0;
#pragma unroll 1
  for (int I = 0, Last = 99; I < 100; Last = I++) {
    float2 From = Corners[Last], To = Corners[I];
    Sum += From.x * To.y - From.y * To.x;
  }
  *Out = Sum;
}

// The second root is taken after the branch, not in an arm of its own.
// CHECK-LABEL: .entry walk(
// CHECK:       sqrt.rn.f32
// CHECK-NOT:   sqrt.rn.f32
// CHECK:       st.global
// CHECK:       sqrt.rn.f32
// CHECK-NOT:   {{^\$L.*:}}
// CHECK:       st.global
extern "C" __global__ void walk(float *Out, int *Moves, float X, float Y,
                                float Step) {
#pragma unroll 1
  for (int I = 0; I < 100; ++I) {
    float NextX = X + Step, NextY = Y - Step;
    if (sqrtf(NextX * NextX + NextY * NextY) < Out[32]) {
      ++*Moves;
      X = NextX;
      Y = NextY;
    }
    *Out += sqrtf(X * X + Y * Y);
  }
}
