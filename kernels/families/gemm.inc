// A product of matrices, with tiles in shared memory and in registers.
// TYPE: float | float | float | double | __half
// INDEX: int | int | size_t
// THREADS: 256
// ROWS: 1 | 2 | 4 | 4 | 8
// COLUMNS: 1 | ROWS | ROWS | 4
// DEPTH: 8 | 16 | 16
// PADDING: 0 | 1 | 4
// GUARDS: 0 | 1
// SPREAD: 0 | 1
// UNROLL: | _Pragma("unroll")

__global__ void BOUNDS kernel(const TYPE *RESTRICT A, const TYPE *RESTRICT B,
                              REAL *RESTRICT C, int M, int N, int K) {
  constexpr int High = 16 * ROWS, Wide = 16 * COLUMNS;
  __shared__ TYPE Left[DEPTH][High + PADDING], Right[DEPTH][Wide + PADDING];
  int Top = blockIdx.y * High, Side = blockIdx.x * Wide;
  int Thread = threadIdx.y * 16 + threadIdx.x;
  auto RowOf = [](int I) {
    return SPREAD ? threadIdx.y + 16 * I : threadIdx.y * ROWS + I;
  };
  auto ColumnOf = [](int J) {
    return SPREAD ? threadIdx.x + 16 * J : threadIdx.x * COLUMNS + J;
  };
  REAL Sums[ROWS][COLUMNS] = {};
  for (int First = 0; First < K; First += DEPTH) {
    UNROLL for (int I = Thread; I < High * DEPTH; I += THREADS) {
      int Row = Top + I / DEPTH, Step = First + I % DEPTH;
      Left[I % DEPTH][I / DEPTH] =
          !GUARDS || (Row < M && Step < K) ? A[INDEX(Row) * K + Step] : TYPE(0);
    }
    UNROLL for (int I = Thread; I < Wide * DEPTH; I += THREADS) {
      int Step = First + I / Wide, Column = Side + I % Wide;
      Right[I / Wide][I % Wide] = !GUARDS || (Step < K && Column < N)
                                      ? B[INDEX(Step) * N + Column]
                                      : TYPE(0);
    }
    __syncthreads();
    UNROLL for (int Step = 0; Step < DEPTH; ++Step) {
      for (int I = 0; I < ROWS; ++I)
        for (int J = 0; J < COLUMNS; ++J)
          Sums[I][J] +=
              REAL(Left[Step][RowOf(I)]) * REAL(Right[Step][ColumnOf(J)]);
    }
    __syncthreads();
  }
  for (int I = 0; I < ROWS; ++I)
    for (int J = 0; J < COLUMNS; ++J) {
      int Row = Top + RowOf(I), Column = Side + ColumnOf(J);
      if (!GUARDS || (Row < M && Column < N))
        C[INDEX(Row) * N + Column] = Sums[I][J];
    }
}

void run() {
  constexpr int Side = 2048, Depth = 512;
  RandomArray<TYPE> A(Side * Depth), B(Side * Depth);
  DeviceArray<REAL> C(Side * Side);
  dim3 Grid(Side / 16 / COLUMNS, Side / 16 / ROWS);
  measure(C,
          [&] { kernel<<<Grid, dim3(16, 16)>>>(A, B, C, Side, Side, Depth); });
}
