// A flat index that is split into coordinates.
// INDEX: int64_t | int64_t | size_t | int
// KIND: 1 | 2 | 3 | 4 | 5 | 6 | 7
// LOOPS: 0 | 1
// RANK: 4 | Sizes.Rank
// BLOCKS: 1056 | 4096

struct Shape {
  int Rank;
  INDEX Lengths[6], Strides[6];
};

__device__ TYPE gather(const TYPE *RESTRICT In, const INDEX *RESTRICT Picks,
                       const Shape &Sizes, INDEX I) {
#if KIND == 1 // Any strides.
  INDEX Offset = 0;
  UNROLL for (int Axis = RANK - 1; Axis >= 0; --Axis) {
    Offset += I % Sizes.Lengths[Axis] * Sizes.Strides[Axis];
    I /= Sizes.Lengths[Axis];
  }
  return In[Offset];
#else
  INDEX Channels = Sizes.Lengths[1], Height = Sizes.Lengths[2];
  INDEX Width = Sizes.Lengths[3], X = I % Width, Y = I / Width % Height;
  INDEX C = I / (Width * Height) % Channels, B = I / Width / Height / Channels;
  const TYPE *Plane = In + (B * Channels + C) * Height * Width;
  switch (KIND) {
  case 2: // From channels last.
    return In[((B * Height + Y) * Width + X) * Channels + C];
  case 3: // A scale for each channel.
    return REAL(In[I]) * REAL(In[C]);
  case 4: // Chosen channels.
    return In[((B * Channels + Picks[C]) * Height + Y) * Width + X];
  case 5: // Rolled and flipped.
    return Plane[(Y + 5) % Height * Width + Width - 1 - X];
  case 6: // Padded.
    return X >= 2 && Y >= 2 ? Plane[(Y - 2) * Width + X - 2] : TYPE(0);
  }
  REAL Largest = -1; // Pooled.
  for (INDEX Row = Y; Row < Y + 2 && Row < Height; ++Row)
    for (INDEX Column = X; Column < X + 2 && Column < Width; ++Column)
      Largest = fmax(Largest, REAL(Plane[Row * Width + Column]));
  return Largest;
#endif
}

__global__ void BOUNDS kernel(const TYPE *RESTRICT In,
                              const INDEX *RESTRICT Picks, TYPE *RESTRICT Out,
                              Shape Sizes, INDEX N) {
#if LOOPS
  GRID_STRIDE(I, N)
#else
  if (INDEX I = THREAD_INDEX; I < N)
#endif
  Out[I] = gather(In, Picks, Sizes, I);
}

void run() {
  Shape Sizes = {4, {24, 48, 100, 112}, {112, 24 * 11200, 24 * 112, 1}};
  constexpr size_t Size = 24 * 48 * 100 * 112;
  RandomArray<TYPE> In(Size), Out(Size);
  RandomArray<INDEX> Picks(48, 0, 48);
  unsigned Blocks = LOOPS ? BLOCKS : blocksFor(Size, THREADS);
  measure(Out,
          [&] { kernel<<<Blocks, THREADS>>>(In, Picks, Out, Sizes, Size); });
}
