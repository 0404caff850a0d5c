// A product of halves by inline `mma`, from global memory or from shared tiles.
// INDEX: int | int | size_t
// WARPS: 2 | 4
// DOWN: 1 | 2 | 2 | 4
// ACROSS: 1 | 2 | 4 | 4
// DEPTH: 16 | 32 | 64
// STAGE: 0 | 0 | 1 | 2 | 3 | 4
// BOUNDS: | __launch_bounds__(64 * WARPS)
// SIDE: 1024 | 2048

constexpr int Threads = 64 * WARPS, High = 32 * DOWN, Wide = 8 * ACROSS * WARPS;
constexpr int Pitch = DEPTH + 8, Buffers = STAGE == 4 && DEPTH < 64 ? 2 : 1;

__device__ unsigned pairAt(const __half *Place) {
  return *reinterpret_cast<const unsigned *>(Place);
}

template <int Rows>
__device__ void fill(__half (*Tile)[Pitch], const __half *From, int K) {
  UNROLL for (int I = threadIdx.x; I < Rows * DEPTH / 8; I += Threads) {
    int Row = I / (DEPTH / 8), Column = I % (DEPTH / 8) * 8;
    const __half *Source = From + INDEX(Row) * K + Column;
    if (STAGE >= 3)
      asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(
                       unsigned(__cvta_generic_to_shared(&Tile[Row][Column]))),
                   "l"(Source));
    else
      *reinterpret_cast<uint4 *>(&Tile[Row][Column]) =
          *reinterpret_cast<const uint4 *>(Source);
  }
}

/// Adds the product of 16 columns of \p A and \p B.
__device__ void multiply(float (&Sums)[DOWN][ACROSS][4], const __half *A,
                         const __half *B, INDEX Stride) {
  int Lane = threadIdx.x % 32, Group = Lane / 4, Pair = Lane % 4 * 2;
  unsigned Left[DOWN][4], Right[ACROSS][2];
  for (int I = 0; I < DOWN; ++I)
    if (STAGE >= 2)
      asm volatile(
          "ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0,%1,%2,%3}, [%4];"
          : "=r"(Left[I][0]), "=r"(Left[I][1]), "=r"(Left[I][2]),
            "=r"(Left[I][3])
          : "r"(unsigned(__cvta_generic_to_shared(
              A + (I * 16 + Lane % 16) * Stride + Lane / 16 * 8))));
    else
      for (int Part = 0; Part < 4; ++Part)
        Left[I][Part] = pairAt(A + (I * 16 + Group + Part % 2 * 8) * Stride +
                               Pair + Part / 2 * 8);
  for (int J = 0; J < ACROSS; ++J)
    if (STAGE >= 2)
      asm volatile("ldmatrix.sync.aligned.m8n8.x2.shared.b16 {%0,%1}, [%2];"
                   : "=r"(Right[J][0]), "=r"(Right[J][1])
                   : "r"(unsigned(__cvta_generic_to_shared(
                       B + (J * 8 + Lane % 8) * Stride + Lane / 8 % 2 * 8))));
    else
      for (int Part = 0; Part < 2; ++Part)
        Right[J][Part] = pairAt(B + (J * 8 + Group) * Stride + Pair + Part * 8);
#pragma unroll
  for (int I = 0; I < DOWN; ++I)
#pragma unroll
    for (int J = 0; J < ACROSS; ++J)
      asm volatile("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 "
                   "{%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3};"
                   : "+f"(Sums[I][J][0]), "+f"(Sums[I][J][1]),
                     "+f"(Sums[I][J][2]), "+f"(Sums[I][J][3])
                   : "r"(Left[I][0]), "r"(Left[I][1]), "r"(Left[I][2]),
                     "r"(Left[I][3]), "r"(Right[J][0]), "r"(Right[J][1]));
}

__global__ void BOUNDS kernel(const __half *RESTRICT A,
                              const __half *RESTRICT B, float *RESTRICT C,
                              int N, int K) {
  int Warp = threadIdx.x / 32, Lane = threadIdx.x % 32;
  int Top = Warp / WARPS * 16 * DOWN, Left = Warp % WARPS * 8 * ACROSS;
  A += INDEX(blockIdx.y) * High * K;
  B += INDEX(blockIdx.x) * Wide * K;
  float Sums[DOWN][ACROSS][4] = {};
#if STAGE == 0
  UNROLL for (int First = 0; First < K; First += 16) multiply(
      Sums, A + INDEX(Top) * K + First, B + INDEX(Left) * K + First, K);
#else
  __shared__ __align__(16) __half As[Buffers][High][Pitch],
      Bs[Buffers][Wide][Pitch];
  auto Fetch = [&](int First) {
    fill<High>(As[First / DEPTH % Buffers], A + First, K);
    fill<Wide>(Bs[First / DEPTH % Buffers], B + First, K);
  };
  if (Buffers == 2)
    Fetch(0);
  for (int First = 0; First < K; First += DEPTH) {
    if (Buffers == 1)
      Fetch(First);
    if (STAGE >= 3)
      asm volatile("cp.async.wait_all;" ::: "memory");
    __syncthreads();
    if (Buffers == 2 && First + DEPTH < K)
      Fetch(First + DEPTH);
    int Now = First / DEPTH % Buffers;
    UNROLL for (int Step = 0; Step < DEPTH; Step += 16)
        multiply(Sums, &As[Now][Top][Step], &Bs[Now][Left][Step], Pitch);
    if (Buffers == 1)
      __syncthreads();
  }
#endif
  int Row = blockIdx.y * High + Top + Lane / 4;
  int Column = blockIdx.x * Wide + Left + Lane % 4 * 2;
#pragma unroll
  for (int I = 0; I < DOWN; ++I)
#pragma unroll
    for (int J = 0; J < ACROSS; ++J)
      for (int Part = 0; Part < 4; ++Part)
        C[INDEX(Row + I * 16 + Part / 2 * 8) * N + Column + J * 8 + Part % 2] =
            Sums[I][J][Part];
}

void run() {
  constexpr int K = 1088;
  RandomArray<__half> A(SIDE * K), B(SIDE * K);
  DeviceArray<float> C(SIDE * SIDE);
  dim3 Grid(SIDE / Wide, SIDE / High);
  measure(C, [&] { kernel<<<Grid, Threads>>>(A, B, C, SIDE, K); });
}
