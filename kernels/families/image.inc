// A thread for each element of a batch of images, which reads a few of another.
// THREADS: 128 | 256 | 256 | 512
// INDEX: int | int | int64_t
// KIND: 1 | 2 | 3 | 4 | 5 | 6 | 7 | 8
// LOOPS: 0 | 1
// WINDOW: 3 | 5
// SIDE: WINDOW | Window

__device__ REAL between(const TYPE *Plane, int Height, int Width, REAL Y,
                        REAL X) {
  int Top = floor(Y), Left = floor(X);
  REAL Down = Y - Top, Right = X - Left;
  auto At = [&](int Row, int Column) {
    bool IsInside = Row >= 0 && Row < Height && Column >= 0 && Column < Width;
    return IsInside ? REAL(Plane[Row * Width + Column]) : REAL(0);
  };
  return (1 - Down) *
             ((1 - Right) * At(Top, Left) + Right * At(Top, Left + 1)) +
         Down *
             ((1 - Right) * At(Top + 1, Left) + Right * At(Top + 1, Left + 1));
}

#define TAPS                                                                   \
  for (int Down = 0; Down < SIDE; ++Down)                                      \
  UNROLL for (int Right = 0; Right < SIDE;                                     \
              ++Right) if (int Row = Y + Down - SIDE / 2,                      \
                           Column = X + Right - SIDE / 2;                      \
                           Row >= 0 && Row < Height && Column >= 0 &&          \
                           Column < Width)

__global__ void BOUNDS kernel(const TYPE *RESTRICT In,
                              const TYPE *RESTRICT Weights, TYPE *RESTRICT Out,
                              INDEX N, int Channels, int Height, int Width,
                              int Window, REAL Scale) {
#if LOOPS
  for (INDEX I = THREAD_INDEX; I < N; I += blockDim.x * gridDim.x) {
#else
  if (INDEX I = THREAD_INDEX; I < N) {
#endif
    int X = I % Width, Y = I / Width % Height;
    int C = I / Width / Height % Channels, B = I / Width / Height / Channels;
    const TYPE *Image = In + INDEX(B) * Channels * Height * Width;
    const TYPE *Plane = Image + C * Height * Width;
    REAL Sum = 0;
#if KIND == 1 // A convolution.
    for (int From = 0; From < Channels; ++From)
      TAPS Sum +=
          REAL(Image[(From * Height + Row) * Width + Column]) *
          REAL(Weights[((C * Channels + From) * SIDE + Down) * SIDE + Right]);
#elif KIND == 2 // The same within each channel.
    TAPS Sum += REAL(Plane[Row * Width + Column]) *
                REAL(Weights[(C * SIDE + Down) * SIDE + Right]);
#elif KIND == 3 // Its offsets come from an array.
  TAPS Sum +=
      between(Plane, Height, Width, Row + REAL(Weights[Y * Width + X + Down]),
              Column + REAL(Weights[Y * Width + X + Right]));
#elif KIND == 4 // Enlarged.
  Sum = between(Plane, Height, Width, (Y + REAL(0.5)) * Scale,
                (X + REAL(0.5)) * Scale);
#elif KIND == 5 // The mean of a bin's samples.
  for (int Down = 0; Down < SIDE; ++Down)
    UNROLL for (int Right = 0; Right < SIDE; ++Right) Sum += between(
        Plane, Height, Width, Y * Scale + (Down + REAL(0.5)) * Scale / SIDE,
        X * Scale + (Right + REAL(0.5)) * Scale / SIDE);
  Sum /= SIDE * SIDE;
#elif KIND == 6 // Where a window's largest is.
  REAL Largest = -1;
  TAPS if (REAL Next = Plane[Row * Width + Column]; Next > Largest)
      Largest = Next,
      Sum = Down * SIDE + Right;
#elif KIND == 7 // Weighted by likeness.
  REAL Total = 0, Own = Plane[Y * Width + X];
  TAPS {
    REAL Next = Plane[Row * Width + Column];
    REAL Weight = exp(-(Next - Own) * (Next - Own) * Scale);
    Sum += Weight * Next, Total += Weight;
  }
  Sum /= Total;
#else           // Normalised across channels.
  UNROLL for (int From = max(C - SIDE / 2, 0);
              From <= min(C + SIDE / 2, Channels - 1); ++From) {
    REAL Next = Image[(From * Height + Y) * Width + X];
    Sum += Next * Next;
  }
  Sum = REAL(In[I]) * pow(1 + Sum, -Scale);
#endif
    Out[I] = Sum;
  }
}

#undef TAPS

void run() {
  constexpr int Batch = KIND == 1 ? 4 : KIND == 3 || KIND == 5 ? 8 : 32;
  constexpr int Channels = 12, Height = 100, Width = 120;
  RandomArray<TYPE> In(Batch * Channels * Height * Width), Out(In.size());
  RandomArray<TYPE> Weights(2 * Height * Width);
  unsigned Blocks = LOOPS ? 1056 : blocksFor(In.size(), THREADS);
  measure(Out, [&] {
    kernel<<<Blocks, THREADS>>>(In, Weights, Out, In.size(), Channels, Height,
                                Width, WINDOW, 0.75);
  });
}
