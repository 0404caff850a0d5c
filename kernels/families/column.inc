// A thread for each pixel, which walks through its channels.
// THREADS: 128 | 256 | 256 | 512
// KIND: 1 | 2 | 3 | 4 | 5 | 6
// CHANNELS: 3 | 21 | 64 | 150
// SIZE: 23 | 25

#define WALK UNROLL for (INDEX C = 0; C < Channels; ++C)
#define AT(Array) Array[First + C * Area]

__global__ void BOUNDS kernel(const TYPE *RESTRICT In,
                              const TYPE *RESTRICT Weights, TYPE *RESTRICT Out,
                              INDEX Pixels, INDEX Channels, INDEX Area) {
  INDEX Pixel = THREAD_INDEX;
  if (Pixel >= Pixels)
    return;
  INDEX First = Pixel / Area * Channels * Area + Pixel % Area;
  REAL Sum = 0, Other = 0;
#if KIND <= 2 // Softmax, and its logarithm.
  WALK Other = fmax(Other, REAL(AT(In)));
  WALK Sum += exp(REAL(AT(In)) - Other);
  WALK {
    REAL X = REAL(AT(In)) - Other;
    AT(Out) = KIND == 1 ? exp(X) / Sum : X - log(Sum);
  }
#elif KIND == 3 // Layer normalisation.
  WALK {
    REAL X = AT(In);
    Sum += X, Other += X * X;
  }
  REAL Mean = Sum / Channels;
  REAL Scale = rsqrt(Other / Channels - Mean * Mean + 1e-2f);
  WALK AT(Out) = (REAL(AT(In)) - Mean) * Scale * REAL(Weights[C]);
#elif KIND == 4 // To unit length.
  WALK Sum += REAL(AT(In)) * REAL(AT(In));
  Other = 1 / fmax(sqrt(Sum), REAL(1e-6));
  WALK AT(Out) = REAL(AT(In)) * Other;
#elif KIND == 5 // Running sums.
  WALK AT(Out) = Sum += REAL(AT(In));
#else           // A recurrence.
  WALK AT(Out) = Sum = tanh(REAL(AT(In)) + Sum * REAL(Weights[C]));
#endif
}

#undef WALK
#undef AT

void run() {
  constexpr unsigned Area = 56 * 56,
                     Pixels = (1 << SIZE) / CHANNELS / Area * Area;
  RandomArray<TYPE> In(Pixels * CHANNELS), Weights(CHANNELS), Out(In.size());
  measure(Out, [&] {
    kernel<<<blocksFor(Pixels, THREADS), THREADS>>>(In, Weights, Out, Pixels,
                                                    CHANNELS, Area);
  });
}
