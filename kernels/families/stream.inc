// One result for each element.
// FORM: 1 | 2 | 3 | 3 | 4 | 5 | 6
// ITEMS: 2 | 4 | 8
// BLOCKS: 528 | 1024 | 4096 | blocksFor(Size, THREADS)
// FORMULA: A * X + Y | X * Y | fmax(X + A, REAL(0)) | X / (Y + 3)
// FORMULA: X / (1 + exp(-X)) * Y | X > 0 ? X : A * expm1(X) | X + A * (Y - X)
// FORMULA: X * (1 + tanh(A * (X + X * X * X))) / 2 | X * (1 + erf(X * A)) / 2
// FORMULA: sqrt(X * X + Y * Y) | fmin(fmax(rint(X / A), -A), A) | log1p(exp(X))

__device__ TYPE apply(REAL X, REAL Y, REAL A) { return TYPE(FORMULA); }

__global__ void BOUNDS kernel(const TYPE *RESTRICT Xs, const TYPE *RESTRICT Ys,
                              TYPE *RESTRICT Out, REAL A, INDEX N) {
#if FORM == 1
  INDEX I = THREAD_INDEX;
  if (I < N)
    Out[I] = apply(Xs[I], Ys[I], A);
#elif FORM == 2
  INDEX First = INDEX(blockIdx.x) * THREADS * ITEMS + threadIdx.x;
#pragma unroll
  for (int Item = 0; Item < ITEMS; ++Item) {
    INDEX I = First + Item * THREADS;
    if (I < N)
      Out[I] = apply(Xs[I], Ys[I], A);
  }
#elif FORM == 3
  GRID_STRIDE(I, N) { Out[I] = apply(Xs[I], Ys[I], A); }
#elif FORM == 4
  using Packed = Pack<TYPE>;
  GRID_STRIDE(I, N / Packed::Size) {
    Packed X = reinterpret_cast<const Packed *>(Xs)[I];
    Packed Y = reinterpret_cast<const Packed *>(Ys)[I];
    for (int Item = 0; Item < Packed::Size; ++Item)
      X.Items[Item] = apply(X.Items[Item], Y.Items[Item], A);
    reinterpret_cast<Packed *>(Out)[I] = X;
  }
#elif FORM == 5
  INDEX Share = (N + gridDim.x - 1) / gridDim.x, Begin = blockIdx.x * Share;
  INDEX End = Begin + Share < N ? Begin + Share : N;
  UNROLL for (INDEX I = Begin + threadIdx.x; I < End; I += blockDim.x) {
    Out[I] = apply(Xs[I], Ys[I], A);
  }
#else
  INDEX First = THREAD_INDEX * ITEMS;
  for (int Item = 0; Item < ITEMS && First + Item < N; ++Item)
    Out[First + Item] = apply(Xs[First + Item], Ys[First + Item], A);
#endif
}

void run() {
  constexpr size_t Size = 1 << 24;
  RandomArray<TYPE> X(Size), Y(Size), Out(Size);
  unsigned Blocks = FORM == 1                ? blocksFor(Size, THREADS)
                    : FORM == 2 || FORM == 6 ? blocksFor(Size, THREADS * ITEMS)
                                             : BLOCKS;
  measure(Out, [&] { kernel<<<Blocks, THREADS>>>(X, Y, Out, 0.75f, Size); });
}
