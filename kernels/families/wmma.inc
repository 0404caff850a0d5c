// A product of matrices on tensor cores, by four warps.
// TYPE: __half | __half | __nv_bfloat16
// INDEX: int | int | size_t
// THREADS: 128
// ROWS: 1 | 2 | 2 | 4
// COLUMNS: 1 | 2 | 4
// DEPTH: 16 | 32 | 64
// STAGED: 0 | 1 | 1
// COPY: TYPE | int4 | int4
// UNROLL: | _Pragma("unroll")

template <int Height>
__device__ void stage(TYPE (&Tile)[Height][DEPTH + 8], const TYPE *From,
                      int K) {
  constexpr int Items = sizeof(COPY) / sizeof(TYPE), PerRow = DEPTH / Items;
  UNROLL for (int I = threadIdx.x; I < Height * PerRow; I += THREADS) {
    int Row = I / PerRow, Column = I % PerRow * Items;
    *reinterpret_cast<COPY *>(&Tile[Row][Column]) =
        *reinterpret_cast<const COPY *>(From + INDEX(Row) * K + Column);
  }
}

__global__ void BOUNDS kernel(const TYPE *RESTRICT A, const TYPE *RESTRICT B,
                              float *RESTRICT C, int N, int K) {
  using namespace nvcuda::wmma;
  __shared__ alignas(32) TYPE Left[32 * ROWS][DEPTH + 8];
  __shared__ alignas(32) TYPE Right[32 * COLUMNS][DEPTH + 8];
  INDEX Top = blockIdx.y * 32 * ROWS, Side = blockIdx.x * 32 * COLUMNS;
  int Row = threadIdx.x / 64 * 16 * ROWS;
  int Column = threadIdx.x / 32 % 2 * 16 * COLUMNS;
  fragment<accumulator, 16, 16, 16, float> Sums[ROWS][COLUMNS];
  for (auto &Line : Sums)
    for (auto &Sum : Line)
      fill_fragment(Sum, 0);
  for (int First = 0; First < K; First += DEPTH) {
    const TYPE *FromA = A + Top * K + First, *FromB = B + Side * K + First;
    int Pitch = K;
    if (STAGED) {
      __syncthreads();
      stage(Left, FromA, K);
      stage(Right, FromB, K);
      __syncthreads();
      FromA = Left[0], FromB = Right[0], Pitch = DEPTH + 8;
    }
    UNROLL for (int Step = 0; Step < DEPTH; Step += 16) {
      fragment<matrix_a, 16, 16, 16, TYPE, row_major> Xs[ROWS];
      fragment<matrix_b, 16, 16, 16, TYPE, col_major> Ys[COLUMNS];
      for (int I = 0; I < ROWS; ++I)
        load_matrix_sync(Xs[I], FromA + (Row + 16 * I) * Pitch + Step, Pitch);
      for (int J = 0; J < COLUMNS; ++J)
        load_matrix_sync(Ys[J], FromB + (Column + 16 * J) * Pitch + Step,
                         Pitch);
      for (int I = 0; I < ROWS; ++I)
        for (int J = 0; J < COLUMNS; ++J)
          mma_sync(Sums[I][J], Xs[I], Ys[J], Sums[I][J]);
    }
  }
  for (int I = 0; I < ROWS; ++I)
    for (int J = 0; J < COLUMNS; ++J)
      store_matrix_sync(C + (Top + Row + 16 * I) * N + Side + Column + 16 * J,
                        Sums[I][J], N, mem_row_major);
}

void run() {
  constexpr int Side = 2048, Depth = 1024;
  RandomArray<TYPE> A(Side * Depth), B(Side * Depth);
  DeviceArray<float> C(Side * Side);
  dim3 Grid(Side / 32 / COLUMNS, Side / 32 / ROWS);
  measure(C, [&] { kernel<<<Grid, THREADS>>>(A, B, C, Side, Depth); });
}
