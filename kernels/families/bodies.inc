// Each body meets all others.
// TYPE: float | float | double
// THREADS: 64 | 128 | 256 | 256
// COUNT: 8192 | 16384 | 33000
// ALIGNMENT: sizeof(TYPE) | 16
// ARRAYS: 0 | 0 | 1
// TILED: 0 | 1 | 1
// SKIPS: 0 | 0 | 1
// LAW: cube(rsqrt(Square)) | cube(1 / sqrt(Square)) | rsqrt(cube(Square))
// LAW: 1 / (Square * sqrt(Square)) | exp(-Square) | cube(1 / Square) - 1
// LAW: Square < 1 ? cube(1 - Square) : 0

struct alignas(ALIGNMENT) Body {
  TYPE X, Y, Z, Mass;
};

__device__ TYPE cube(TYPE X) { return X * X * X; }

__device__ Body fetch(const TYPE *RESTRICT All, INDEX I, INDEX N) {
  if (ARRAYS)
    return {All[I], All[N + I], All[2 * N + I], All[3 * N + I]};
  return reinterpret_cast<const Body *>(All)[I];
}

__device__ void pull(Body &Force, Body Own, Body Other) {
  TYPE X = Other.X - Own.X, Y = Other.Y - Own.Y, Z = Other.Z - Own.Z;
  TYPE Square = X * X + Y * Y + Z * Z + TYPE(0.01);
  TYPE Strength = Other.Mass * (LAW);
  Force.X += X * Strength;
  Force.Y += Y * Strength;
  Force.Z += Z * Strength;
}

__global__ void BOUNDS kernel(const TYPE *RESTRICT All, Body *RESTRICT Out,
                              INDEX N) {
  INDEX I = THREAD_INDEX;
  Body Own = I < N ? fetch(All, I, N) : Body(), Force = {};
#if TILED
  __shared__ Body Tile[THREADS];
  for (INDEX First = 0; First < N; First += THREADS) {
    INDEX Next = First + threadIdx.x;
    Tile[threadIdx.x] = Next < N ? fetch(All, Next, N) : Body();
    __syncthreads();
    UNROLL for (int J = 0; J < THREADS; ++J) {
      if (!SKIPS || First + J != I)
        pull(Force, Own, Tile[J]);
    }
    __syncthreads();
  }
#else
  UNROLL for (INDEX J = 0; J < N; ++J) {
    if (!SKIPS || J != I)
      pull(Force, Own, fetch(All, J, N));
  }
#endif
  if (I < N)
    Out[I] = Force;
}

void run() {
  constexpr unsigned Size = COUNT * 4 / sizeof(TYPE);
  RandomArray<TYPE> All(4 * Size, 0, 2), Out(4 * Size);
  measure(Out, [&] {
    kernel<<<blocksFor(Size, THREADS), THREADS>>>(
        All, reinterpret_cast<Body *>(Out.data()), Size);
  });
}
