// What the size of a loop's body does not tell of its copies.
// RUN: %nvcc -arch=sm_80 -ptx %s -o - | FileCheck %s

// The counter's conversions become constants.
// CHECK-LABEL: .entry fraction(
// CHECK-NOT:   {{bra|cvt.rn.f32}}
// CHECK:       ret;
extern "C" __global__ void fraction(float *Data) {
  float B = *Data, C = B, D = B, Result = B;
  for (int K = 1; K <= 32; ++K) {
    float A = -K * (K - 0.5f);
    B += 2;
    D = 1 / fmaxf(A * D + B, 1e-30f);
    C = B + A / C;
    Result *= C * D;
  }
  *Data = Result;
}

struct alignas(16) Pack {
  short Items[8];
};

// A pack is one load, so the loop has two copies and a remainder.
// CHECK-LABEL:   .entry packs(
// CHECK-COUNT-3: ld.global.v4
extern "C" __global__ void packs(const Pack *In, const unsigned *Weights,
                                 float *Out, int N) {
  float Sum = 0;
  for (int I = threadIdx.x; I < N; I += 32) {
    Pack Next = In[I];
    for (int Item = 0; Item < 8; ++Item)
      Sum += (float(int(Weights[I] >> 4 * Item & 15) - 7) + 0.5f) *
             Next.Items[Item];
  }
  *Out = Sum;
}

// A row that all threads read has a pointer, though the loop has no copies.
// CHECK-LABEL: .entry oneRow(
// CHECK:       [[LOOP:\$L__BB[0-9_]+]]:
// CHECK-NOT:   mul.wide
// CHECK:       bra [[LOOP]]
extern "C" __global__ void oneRow(const float *Rows, float *Out, int N) {
  float Sum = Out[threadIdx.x];
  for (int Row = 0; Row < N; ++Row)
    for (int Item = 0; Item < 16; ++Item)
      Sum = Sum * Sum + Rows[Row * 16 + Item];
  Out[threadIdx.x] = Sum;
}

// The source's sum is unsigned, so nvcc makes no copies to keep up with.
// CHECK-LABEL: .entry lowBound(
// CHECK:       st.global
// CHECK-NOT:   st.global
extern "C" __global__ void lowBound(int *Out, int N) {
  for (int I = threadIdx.x; I < N / 2; I += blockDim.x)
    Out[I] = I;
}

// Deep in a kernel whose block may have any size, copies of `exp` in double
// would take more registers than 1,024 threads get.
// CHECK-LABEL: .entry deepInDouble(
// CHECK:       ld.global
// CHECK-NOT:   ld.global
// CHECK:       ret;
extern "C" __global__ void deepInDouble(const double *In, double *Out, int N) {
  for (int Plane = blockIdx.x; Plane < N; Plane += gridDim.x)
    for (int Column = threadIdx.x; Column < N; Column += blockDim.x) {
      double Sum = 0;
      for (int Row = 0; Row < N; ++Row)
        Sum += exp(In[(Plane * N + Row) * N + Column]);
      __syncthreads();
      Out[Plane * N + Column] = Sum;
    }
}

// Each copy divides by a constant.
// CHECK-LABEL: .entry stages(
// CHECK-NOT:   {{popc|div\.}}
// CHECK:       ret;
extern "C" __global__ void stages(unsigned long *Data) {
  unsigned long Value = Data[threadIdx.x];
  for (unsigned Groups = 1, Gap = 512; Groups < 1024; Groups *= 2, Gap /= 2)
    for (int Round = 0; Round < 12; ++Round)
      Value = Value * Value + Data[threadIdx.x / Gap * 16 + Round];
  Data[threadIdx.x] = Value;
}

// All threads copy as much of a tile, so nothing comes between the loads.
// CHECK-LABEL: .entry evenTile(
// CHECK-NOT:   bra
// CHECK:       ret;
extern "C" __global__ void __launch_bounds__(128)
    evenTile(const uint4 *A, const uint4 *B, uint4 *Out) {
  __shared__ uint4 Tiles[2][512];
  for (int I = threadIdx.x; I < 512; I += 128) {
    Tiles[0][I] = A[I];
    Tiles[1][I] = B[I];
  }
  __syncthreads();
  Out[threadIdx.x] = Tiles[blockIdx.x][threadIdx.x * 3];
}

// All eleven places of a window in a tile, so that they share their loads.
// CHECK-LABEL: .entry slides(
// CHECK-NOT:   bra
// CHECK:       ret;
extern "C" __global__ void slides(float *Data) {
  __shared__ float Tile[3][64];
  Tile[threadIdx.y][threadIdx.x] = Data[threadIdx.x];
  __syncthreads();
  float Sum = 0;
  for (int Place = 0; Place < 11; ++Place)
    for (int Row = 0; Row < 3; ++Row)
      for (int Tap = 0; Tap < 3; ++Tap) {
        float Apart = Tile[Row][threadIdx.x + Place + Tap] - Sum;
        Sum += Apart * Apart;
      }
  Data[threadIdx.x] = Sum;
}

// The innermost of three loops gets four copies if all threads make the same
// trips, and else none if it divides. Counts include the trips that are left over.
#define BIN(Name, Width)                                                       \
  extern "C" __global__ void Name(const float *In, float *Out, int N) {        \
    float Sum = 0;                                                             \
    for (int Plane = 0; Plane < N; ++Plane)                                    \
      for (int Y = 0; Y < N; ++Y)                                              \
        for (int X = 0; X < Width; ++X)                                        \
          Sum += __sinf(In[((X * X ^ Y) * X + Plane) % 777] / Sum + 1);        \
    Out[threadIdx.x] = Sum;                                                    \
  }

// CHECK-LABEL: .entry sameBins(
// CHECK-COUNT-7: sin.approx
BIN(sameBins, N)

// CHECK-LABEL: .entry ownBins(
// CHECK:       sin.approx
// CHECK-NOT:   sin.approx
BIN(ownBins, int(threadIdx.x))

// One with four loads by 64-bit indices gets two.
// CHECK-LABEL: .entry wideGather(
// CHECK-COUNT-3: sin.approx
// CHECK-NOT:   sin.approx
extern "C" __global__ void wideGather(const float *In, float *Out, long N) {
  float Sum = 0;
  for (long I = 0; I < N; ++I)
    Sum += __sinf(In[I] * In[I + N] + In[I + 2 * N] * In[I + 3 * N]);
  Out[threadIdx.x] = Sum;
}

// A shallow tile with 64 sums keeps no counter.
// CHECK-LABEL: .entry manySums(
// CHECK-NOT:   bra
// CHECK:       ret;
extern "C" __global__ void manySums(float *Data) {
  __shared__ float Tiles[2][8][128];
  Tiles[threadIdx.z][threadIdx.y][threadIdx.x] = Data[threadIdx.x];
  __syncthreads();
  float Sums[64] = {};
  for (int Step = 0; Step < 8; ++Step)
#pragma unroll
    for (int I = 0; I < 64; ++I)
      Sums[I] += Tiles[0][Step][threadIdx.y * 8 + I / 8] *
                 Tiles[1][Step][threadIdx.x * 8 + I % 8];
#pragma unroll
  for (int I = 0; I < 64; ++I)
    Data[I] = Sums[I];
}

// The corners of the next channel wait for this one's store.
// CHECK-LABEL: .entry corners(
// CHECK:       st.global
// CHECK-NOT:   st.global
// CHECK:       ret;
extern "C" __global__ void corners(float *Out, const float *In, int Channels,
                                   int Width, int Plane) {
  int X = threadIdx.x;
  for (int C = 0; C < Channels; ++C) {
    const float *At = In + C * Plane + X;
    Out[C * Plane + X] =
        X < Width ? At[0] + At[1] + At[Width] + At[Width + 1] : 0;
  }
}

// A real number can count trips too.
// CHECK-LABEL: .entry octaves(
// CHECK-NOT:   {{bra|div}}
// CHECK:       ret;
extern "C" __global__ void octaves(float *Data) {
  float Sum = 0;
  for (float Scale = 1; Scale <= 32; Scale *= 2)
    Sum += __sinf(*Data * Scale) / Scale;
  *Data = Sum;
}
