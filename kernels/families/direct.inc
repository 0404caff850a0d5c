// Products and distances straight from global memory, a few for each thread.
// THREADS: 128 | 256
// KIND: 1 | 1 | 2 | 3 | 4
// DOWN: 1 | 2 | 4 | 8
// ACROSS: 1 | 2 | 4

__global__ void BOUNDS kernel(const TYPE *RESTRICT A, const TYPE *RESTRICT B,
                              REAL *RESTRICT C, INDEX M, INDEX N, INDEX K) {
  REAL Sums[DOWN][ACROSS] = {};
#if KIND == 4 // A warp for a few rows and a few vectors.
  INDEX Row = THREAD_INDEX / 32 * DOWN, Column = 0;
  UNROLL for (INDEX Step = threadIdx.x % 32; Step < K; Step += 32) {
#else
  INDEX Row = (blockIdx.y * blockDim.y + threadIdx.y) * DOWN;
  INDEX Column = THREAD_INDEX * ACROSS;
  if (Row >= M || Column >= N)
    return;
  UNROLL for (INDEX Step = 0; Step < K; ++Step) {
#endif
    for (int I = 0; I < DOWN; ++I)
      for (int J = 0; J < ACROSS; ++J) {
        REAL X = A[KIND == 2 ? Step * M + Row + I : (Row + I) * K + Step];
        REAL Y = B[KIND == 4 ? J * K + Step : Step * N + Column + J];
        Sums[I][J] += KIND == 3 ? (X - Y) * (X - Y) : X * Y;
      }
  }
#pragma unroll
  for (int I = 0; I < DOWN; ++I)
#pragma unroll
    for (int J = 0; J < ACROSS; ++J) {
      REAL Sum = KIND == 4 ? acrossWarp(Sums[I][J], Plus()) : Sums[I][J];
      if (KIND != 4 || threadIdx.x % 32 == 0)
        C[(Row + I) * N + Column + J] = Sum;
    }
}

void run() {
  constexpr int M = KIND == 4 ? 16384 : 2048, N = KIND == 4 ? ACROSS : 1024;
  constexpr int K = KIND == 4 ? 2000 : 200;
  RandomArray<TYPE> A(M * K), B(K * N);
  DeviceArray<REAL> C(M * N);
  dim3 Block = KIND == 4 ? dim3(THREADS) : dim3(32, THREADS / 32);
  dim3 Grid = KIND == 4 ? dim3(M / DOWN * 32 / THREADS)
                        : dim3(N / ACROSS / 32, M / DOWN / Block.y);
  measure(C, [&] { kernel<<<Grid, Block>>>(A, B, C, M, N, K); });
}
