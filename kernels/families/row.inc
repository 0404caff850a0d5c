// Softmax and normalisation, by a warp or a block for each row.
// KIND: 1 | 1 | 2 | 3 | 4 | 4 | 5 | 6 | 7
// WIDTH: 512 | 768 | 1000 | 1024 | 2048 | 4096
// WARP: 0 | 0 | 1
// KEEPS: 0 | 0 | 1
// STEP: THREADS | blockDim.x
// ACROSS: byTree | byWarps | byShuffles

#if WARP
#define WALK(J) UNROLL for (INDEX J = threadIdx.x % 32; J < Width; J += 32)
#define ALL(...) acrossWarp(__VA_ARGS__)
#else
#define WALK(J) UNROLL for (INDEX J = threadIdx.x; J < Width; J += STEP)
#define ALL(...) ACROSS<THREADS>(__VA_ARGS__)
#endif
#define AT(J) REAL(X[J])

__global__ void BOUNDS kernel(const TYPE *RESTRICT In,
                              const TYPE *RESTRICT Weights, TYPE *RESTRICT Out,
                              INDEX Height, INDEX Width) {
  INDEX Row = WARP ? THREAD_INDEX / 32 : blockIdx.x;
  if (WARP && Row >= Height)
    return;
  const TYPE *X = In + Row * Width;
  TYPE *Y = Out + Row * Width;
#if KEEPS && (!WARP || (WIDTH <= 1024 && THREADS <= 256))
  constexpr int Group = WARP ? 32 : THREADS, Items = (WIDTH - 1) / Group + 1;
  int Place = threadIdx.x % Group;
  REAL Kept[Items];
#undef WALK
#undef AT
#define ITEMS _Pragma("unroll") for (int Item = 0; Item < Items; ++Item)
#define WALK(J) ITEMS if (INDEX J = Place + Item * Group; J < Width)
#define AT(J) Kept[Item]
  WALK(J) { Kept[Item] = X[J]; }
#endif
  REAL Sum = 0, Other = 0;
#if KIND <= 2 // Softmax, and its logarithm.
  WALK(J) { Other = fmax(Other, AT(J)); }
  Other = ALL(Other, Larger());
  WALK(J) { Sum += exp(AT(J) - Other); }
  Sum = ALL(Sum, Plus());
  WALK(J) {
    Y[J] = KIND == 1 ? exp(AT(J) - Other) / Sum : AT(J) - Other - log(Sum);
  }
#elif KIND == 3 // Softmax with a running maximum.
  WALK(J) {
    REAL Next = fmax(Other, AT(J));
    Sum = Sum * exp(Other - Next) + exp(AT(J) - Next);
    Other = Next;
  }
  REAL Largest = ALL(Other, Larger());
  REAL Scale = 1 / ALL(Sum * exp(Other - Largest), Plus());
  WALK(J) { Y[J] = exp(AT(J) - Largest) * Scale; }
#elif KIND <= 5 // Layer normalisation, in three passes or two.
  WALK(J) {
    Sum += AT(J);
    Other += KIND == 5 ? AT(J) * AT(J) : 0;
  }
  REAL Mean = ALL(Sum, Plus()) / Width;
  if (KIND == 4)
    WALK(J) { Other += (AT(J) - Mean) * (AT(J) - Mean); }
  Other = ALL(Other, Plus()) / Width - (KIND == 5 ? Mean * Mean : 0);
  REAL Scale = rsqrt(Other + 1e-5f);
  WALK(J) { Y[J] = (AT(J) - Mean) * Scale * REAL(Weights[J]); }
#elif KIND == 6 // By the root of the mean square.
  WALK(J) { Sum += AT(J) * AT(J); }
  Other = 1 / sqrt(ALL(Sum, Plus()) / Width + 1e-6f);
  WALK(J) { Y[J] = AT(J) * Other * REAL(Weights[J]); }
#else           // Softmax's gradient.
  WALK(J) { Sum += AT(J) * REAL(Weights[J]); }
  Other = ALL(Sum, Plus());
  WALK(J) { Y[J] = AT(J) * (REAL(Weights[J]) - Other); }
#endif
}

#undef WALK
#undef ITEMS
#undef ALL
#undef AT

void run() {
  constexpr unsigned Height = (1 << 24) / WIDTH;
  RandomArray<TYPE> In(Height * WIDTH, 0, 4), Weights(WIDTH, 0, 1);
  DeviceArray<TYPE> Out(In.size());
  unsigned Blocks = WARP ? blocksFor(Height, THREADS / 32) : Height;
  measure(Out, [&] {
    kernel<<<Blocks, THREADS>>>(In, Weights, Out, Height, WIDTH);
  });
}
