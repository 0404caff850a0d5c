// A star or a box of neighbours, in a plane or a volume.
// TYPE: float | float | double
// INDEX: int | int | size_t | int64_t
// THREADS: 128 | 256 | 256 | 512
// FORM: 1 | 1 | 2 | 2 | 3 | 4 | 5
// REACH: 1 | 1 | 2 | 3 | 4
// RADIUS: REACH | REACH | Radius
// EDGE: 1 | 1 | 2 | 3 | 4

__constant__ TYPE Weights[] = {0.5, 0.3, -0.2, 0.1, 0.7, -0.4, 0.6, 0.2, -0.1};

/// Past the edge nothing is read, or the nearest, the opposite or zero.
__device__ TYPE at(const TYPE *RESTRICT In, int X, int Y, int Z, int Width,
                   int Height) {
  if (EDGE == 2) {
    X = min(max(X, 0), Width - 1);
    Y = min(max(Y, 0), Height - 1);
  } else if (EDGE == 3) {
    X = (X + Width) % Width;
    Y = (Y + Height) % Height;
  } else if (EDGE == 4 && (X < 0 || X >= Width || Y < 0 || Y >= Height)) {
    return 0;
  }
  return In[(INDEX(Z) * Height + Y) * Width + X];
}

#define AT(X, Y, Z) at(In, X, Y, Z, Width, Height)

__global__ void BOUNDS kernel(const TYPE *RESTRICT In, TYPE *RESTRICT Out,
                              int Width, int Height, int Depth, int Radius) {
  int X = blockIdx.x * blockDim.x + threadIdx.x;
  int Y = blockIdx.y * blockDim.y + threadIdx.y, Z = blockIdx.z;
#if FORM == 5 // A box in shared memory.
  constexpr int Wide = 32 + 2 * REACH, High = THREADS / 32 + 2 * REACH;
  __shared__ TYPE Tile[High][Wide];
  for (int I = threadIdx.y * 32 + threadIdx.x; I < Wide * High; I += THREADS) {
    int Column = blockIdx.x * 32 + I % Wide - REACH;
    int Row = blockIdx.y * blockDim.y + I / Wide - REACH;
    Tile[I / Wide][I % Wide] =
        AT(min(max(Column, 0), Width - 1), min(max(Row, 0), Height - 1), Z);
  }
  __syncthreads();
#endif
  int Margin = EDGE == 1 ? RADIUS : 0;
  if (X < Margin || Y < Margin || X >= Width - Margin || Y >= Height - Margin)
    return;
#if FORM == 3 // A star in a volume.
  if (Z < RADIUS || Z >= Depth - RADIUS)
    return;
#elif FORM == 4 // The same, marching through the planes.
  for (Z = RADIUS; Z < Depth - RADIUS; ++Z)
#endif
  {
    TYPE Sum = 0;
#if FORM == 2 || FORM == 5
    for (int Down = -RADIUS; Down <= RADIUS; ++Down)
      UNROLL for (int Right = -RADIUS; Right <= RADIUS; ++Right) {
#if FORM == 5
        TYPE Next =
            Tile[threadIdx.y + REACH + Down][threadIdx.x + REACH + Right];
#else
        TYPE Next = AT(X + Right, Y + Down, Z);
#endif
        Sum += Weights[Down + RADIUS] * Weights[Right + RADIUS] * Next;
      }
#else
    Sum = Weights[0] * AT(X, Y, Z);
    UNROLL for (int R = 1; R <= RADIUS; ++R) {
      TYPE Ring =
          AT(X - R, Y, Z) + AT(X + R, Y, Z) + AT(X, Y - R, Z) + AT(X, Y + R, Z);
      if (FORM != 1)
        Ring += AT(X, Y, Z - R) + AT(X, Y, Z + R);
      Sum += Weights[R] * Ring;
    }
#endif
    Out[(INDEX(Z) * Height + Y) * Width + X] = Sum;
  }
}

#undef AT

void run() {
  constexpr int Depth = FORM == 3 || FORM == 4 ? 64 : 1;
  constexpr int Side = Depth == 1 ? 4096 : 512;
  RandomArray<TYPE> In(Side * Side * Depth), Out(In.size());
  dim3 Block(32, THREADS / 32);
  dim3 Grid(Side / Block.x, Side / Block.y, FORM == 3 ? Depth : 1);
  measure(Out,
          [&] { kernel<<<Grid, Block>>>(In, Out, Side, Side, Depth, REACH); });
}
