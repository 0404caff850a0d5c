// Counts, sums and maxima by key.
// TYPE: unsigned | int | float | double | unsigned long long
// KEY: unsigned char | short | int | int64_t
// FORM: 1 | 1 | 2 | 3 | 4 | 5
// BLOCKS: 264 | 1024 | 4096
// AMOUNT: 1 | Values[I]

__global__ void BOUNDS kernel(const KEY *RESTRICT Keys,
                              const TYPE *RESTRICT Values, TYPE *RESTRICT Out,
                              INDEX N, INDEX Width) {
#if FORM == 1 // A histogram in shared memory.
  __shared__ TYPE Bins[256];
  for (int Bin = threadIdx.x; Bin < 256; Bin += blockDim.x)
    Bins[Bin] = 0;
  __syncthreads();
  GRID_STRIDE(I, N) { atomicAdd(&Bins[Keys[I]], static_cast<TYPE>(AMOUNT)); }
  __syncthreads();
  for (int Bin = threadIdx.x; Bin < 256; Bin += blockDim.x)
    if (Bins[Bin])
      atomicAdd(&Out[Bin], Bins[Bin]);
#elif FORM == 2 // Rows added to chosen rows.
  GRID_STRIDE(I, N) {
    atomicAdd(&Out[Keys[I / Width] * Width + I % Width],
              static_cast<TYPE>(AMOUNT));
  }
#elif FORM == 3 // A histogram for each block.
  GRID_STRIDE(I, N) {
    if (Values[I] > 1)
      atomicAdd(&Out[blockIdx.x % Width * 256 + Keys[I]],
                static_cast<TYPE>(AMOUNT));
  }
#elif FORM == 4 // A maximum, by compare and swap.
  GRID_STRIDE(I, N) {
    using Word = std::conditional_t<sizeof(TYPE) == 8, unsigned long long, int>;
    Word *Place = reinterpret_cast<Word *>(Out) + Keys[I] * Width + I % Width;
    Word Seen = *Place, Assumed, Own = Values[I];
    do {
      Assumed = Seen;
      Seen = Assumed >= Own ? Assumed : atomicCAS(Place, Assumed, Own);
    } while (Seen != Assumed);
  }
#else           // One sum for each warp.
  TYPE Sum = 0;
  GRID_STRIDE(I, N) { Sum += Keys[I] > 100 ? static_cast<TYPE>(AMOUNT) : 0; }
  Sum = acrossWarp(Sum, Plus());
  if (threadIdx.x % 32 == 0)
    atomicAdd(&Out[blockIdx.x], Sum);
#endif
}

void run() {
  constexpr size_t Size = 1 << 24, Width = 1000;
  RandomArray<KEY> Keys(Size, 0, 256);
  RandomArray<TYPE> Values(Size, 0, 4);
  DeviceArray<TYPE> Out(256 * Width);
  measure(Out,
          [&] { kernel<<<BLOCKS, THREADS>>>(Keys, Values, Out, Size, Width); });
}
