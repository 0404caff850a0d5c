// One result for each block, row or column.
// FORM: 1 | 1 | 2 | 3 | 4 | 5 | 6
// BLOCKS: 264 | 528 | 1024 | 2048
// WIDTH: 512 | 1000 | 4096
// ACROSS: byTree | byWarps | byShuffles
// COMBINE: Plus | Plus | Larger
// TERM: X | X * X | X * Y | fabs(X - Y) | (X - Y) * (X - Y) | exp(X)

__device__ REAL fold(REAL Total, REAL X, REAL Y) {
  return COMBINE()(Total, REAL(TERM));
}

__global__ void BOUNDS kernel(const TYPE *RESTRICT Xs, const TYPE *RESTRICT Ys,
                              REAL *RESTRICT Out, INDEX Height, INDEX Width) {
  INDEX N = Height * Width;
  REAL Total = 0;
#if FORM == 1
  GRID_STRIDE(I, N) { Total = fold(Total, Xs[I], Ys[I]); }
#elif FORM == 2
  using Packed = Pack<TYPE>;
  GRID_STRIDE(I, N / Packed::Size) {
    Packed X = reinterpret_cast<const Packed *>(Xs)[I];
    Packed Y = reinterpret_cast<const Packed *>(Ys)[I];
    for (int Item = 0; Item < Packed::Size; ++Item)
      Total = fold(Total, X.Items[Item], Y.Items[Item]);
  }
#elif FORM == 3
  for (INDEX I = blockIdx.x * 2 * THREADS + threadIdx.x; I < N;
       I += gridDim.x * 2 * THREADS) {
    Total = fold(Total, Xs[I], Ys[I]);
    if (I + THREADS < N)
      Total = fold(Total, Xs[I + THREADS], Ys[I + THREADS]);
  }
#elif FORM == 4
  UNROLL for (INDEX J = threadIdx.x; J < Width; J += blockDim.x) {
    Total = fold(Total, Xs[blockIdx.x * Width + J], Ys[J]);
  }
#elif FORM == 5
  INDEX Row = THREAD_INDEX / 32;
  if (Row >= Height)
    return;
  UNROLL for (INDEX J = threadIdx.x % 32; J < Width; J += 32) {
    Total = fold(Total, Xs[Row * Width + J], Ys[J]);
  }
  Total = acrossWarp(Total, COMBINE());
  if (threadIdx.x % 32 == 0)
    Out[Row] = Total;
#else
  INDEX Column = THREAD_INDEX;
  if (Column >= Width)
    return;
  UNROLL for (INDEX Row = blockIdx.y; Row < Height; Row += gridDim.y) {
    Total = fold(Total, Xs[Row * Width + Column], Ys[Row]);
  }
  Out[blockIdx.y * Width + Column] = Total;
#endif
#if FORM <= 4
  Total = ACROSS<THREADS>(Total, COMBINE());
  if (threadIdx.x == 0)
    Out[blockIdx.x] = Total;
#endif
}

void run() {
  constexpr unsigned Height = (1 << 25) / WIDTH, Bands = 256;
  RandomArray<TYPE> X(Height * WIDTH, 0, 1), Y(Height * WIDTH, 0, 1);
  DeviceArray<REAL> Out(FORM <= 3 ? BLOCKS : FORM < 6 ? Height : Bands * WIDTH);
  dim3 Grid = FORM <= 4   ? dim3(Out.size())
              : FORM == 5 ? dim3(blocksFor(Height, THREADS / 32))
                          : dim3(blocksFor(WIDTH, THREADS), Bands);
  measure(Out, [&] { kernel<<<Grid, THREADS>>>(X, Y, Out, Height, WIDTH); });
}
