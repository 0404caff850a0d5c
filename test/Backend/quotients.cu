// RUN: %nvcc -arch=sm_90 -ptx %s -o %t && FileCheck %s < %t

// CHECK-LABEL: .entry padded(
// CHECK:       st.shared.b32 [[[FIRST:%r[0-9]+]]],
// CHECK:       st.shared.b32 [[[FIRST]]+132],
// CHECK:       st.shared.b32 [[[FIRST]]+264],
extern "C" __global__ void padded(float *Out, int Start) {
  __shared__ float Tile[1056];
#pragma unroll
  for (int K = 0; K < 3; ++K) {
    int I = Start + 32 * K;
    Tile[I + (I >> 5)] = K;
  }
  __syncthreads();
  *Out = Tile[threadIdx.x];
}

// A lane's number is below 32, also when it is read as CUB reads it.
// CHECK-LABEL: .entry lanes(
// CHECK-NOT:   shr
// CHECK:       st.global.b32 [[[FIRST:%rd[0-9]+]]],
// CHECK-NOT:   shr
// CHECK:       st.global.b32 [[[FIRST]]+132],
extern "C" __global__ void lanes(int *Out) {
  unsigned Lane;
  asm("mov.u32 %0, %%laneid;" : "=r"(Lane));
#pragma unroll
  for (unsigned K = 0; K < 2; ++K) {
    int I = Lane + 32 * K;
    Out[I + (I >> 5)] = K;
  }
}

// CHECK-LABEL: .entry rows(
// CHECK:       mul.{{hi|wide}}.u32 {{.*}}, {{-?[0-9][0-9][0-9][0-9][0-9]+}}
// CHECK-NOT:   mul.{{hi|wide}}.u32 {{.*}}, {{-?[0-9][0-9][0-9][0-9][0-9]+}}
// CHECK:       ret;
extern "C" __global__ void rows(uint2 *Out) {
#pragma unroll
  for (unsigned K = 0; K < 4; ++K) {
    unsigned I = threadIdx.x + 96 * K;
    Out[K] = {I / 24, I % 24};
  }
}

// These sums may wrap around, or are no multiple apart.
// CHECK-LABEL: .entry apart(
// CHECK-COUNT-4: shr.{{[us]}}32
extern "C" __global__ void apart(uint4 *Out, unsigned X, int Y) {
  *Out = {X >> 5, (X + 32) >> 5, unsigned(Y >> 5), unsigned((Y + 48) >> 5)};
}

// Of three divisions, only the one by the width is needed.
// CHECK-LABEL: .entry rejoined(
// CHECK:       div.s64
// CHECK-NOT:   {{div|rem}}.s64
extern "C" __global__ void rejoined(float *Out, long I, long Channels,
                                    long Height, long Width) {
  long X = I % Width, Y = I / Width % Height;
  long Channel = I / Width / Height % Channels;
  long Image = I / Width / Height / Channels;
  Out[((Image * Channels + Channel) * Height + Y) * (Width + 2) + X] = 0;
}

// CHECK-LABEL: .entry afterPlane(
// CHECK-NOT:   {{div|rem|rcp}}
// CHECK:       st.global
extern "C" __global__ void afterPlane(float *Out, long Plane, long I,
                                      long Width, long Height) {
  long X = I % Width, Y = I / Width % Height, Z = I / Width / Height;
  Out[blockIdx.x * Plane + (Z * Height + Y) * Width + X] = 1;
}

// CHECK-LABEL: .entry afterShortPlane(
// CHECK-NOT:   {{div|rem|rcp}}
// CHECK:       st.global
extern "C" __global__ void afterShortPlane(float *Out, int Plane, int I,
                                           int Width, int Height) {
  int X = I % Width, Y = I / Width % Height, Z = I / Width / Height;
  Out[Plane + (Z * Height + Y) * Width + X] = 1;
}
