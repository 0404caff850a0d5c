// A thread, or a few lanes, for each list of its own length.
// TYPE: float | float | float | double | __half
// THREADS: 64 | 128 | 128 | 256 | 256 | 512
// KIND: 1 | 1 | 2 | 3 | 4 | 5 | 6
// LANES: 1 | 1 | 1 | 4 | 32
// LONGEST: 8 | 24 | 64 | 200
// PADDED: 0 | 0 | 1

struct alignas(4 * sizeof(TYPE)) Point {
  TYPE X, Y, Z, Charge;
};

__global__ void BOUNDS kernel(const int *RESTRICT Lengths,
                              const INDEX *RESTRICT Starts,
                              const int *RESTRICT Others,
                              const TYPE *RESTRICT Weights,
                              const TYPE *RESTRICT In, TYPE *RESTRICT Out,
                              REAL *RESTRICT Sums, INDEX Lists) {
  INDEX List = THREAD_INDEX / LANES;
  if (List >= Lists)
    return;
  INDEX First = PADDED ? 0 : Starts[List];
  INDEX End = PADDED ? Lengths[List] : Starts[List + 1];
  const auto *Points = reinterpret_cast<const Point *>(In);
  Point Own = Points[List];
  REAL Sum = 0, Second = 0, Third = 0;
  UNROLL for (INDEX K = First + threadIdx.x % LANES; K < End; K += LANES) {
    INDEX J = !PADDED ? K : LANES == 1 ? K * Lists + List : List * LONGEST + K;
    int Other = (List + Others[J]) % (1 << 16);
#if KIND == 1 // A sparse product.
    Sum += REAL(Weights[J]) * REAL(In[Other]);
#elif KIND == 2
    Sum = fmax(Sum, REAL(Weights[J]));
#elif KIND == 3
    Sum += exp(REAL(In[Other]) - REAL(Own.X));
#elif KIND == 4
    Out[J] = REAL(Weights[J]) * REAL(Own.X);
#else // Forces within a distance, or all of them.
    Point Next = Points[Other];
    REAL X = Own.X - Next.X, Y = Own.Y - Next.Y, Z = Own.Z - Next.Z;
    REAL Square = X * X + Y * Y + Z * Z + REAL(0.25);
    if (KIND == 6 || Square < 2) {
      REAL Inverse = KIND == 6 ? rsqrt(Square) : 1 / Square;
      REAL Cube = Inverse * Inverse * Inverse;
      REAL Force = KIND == 6 ? Cube * REAL(Next.Charge)
                             : Inverse * Cube * (2 * Cube - 1);
      Sum += Force * X, Second += Force * Y, Third += Force * Z;
    }
#endif
  }
  Sum += Second * Third;
  for (int Step = LANES / 2; Step > 0; Step /= 2)
    Sum += __shfl_xor_sync(0xffffffff, Sum, Step);
  if (threadIdx.x % LANES == 0)
    Sums[List] = Sum;
}

void run() {
  constexpr unsigned Lists = (1 << 24) / LONGEST / 1024 * 1024;
  RandomArray<int> Lengths(Lists, LONGEST / 4, LONGEST + 1);
  std::vector<INDEX> Places = {0};
  for (int Length : Lengths.read())
    Places.push_back(Places.back() + Length);
  DeviceArray<INDEX> Starts(Places);
  RandomArray<int> Others(Lists * LONGEST, 0, 512);
  RandomArray<TYPE> Weights(Others.size()), In(4 * Lists), Out(Others.size());
  DeviceArray<REAL> Sums(Lists);
  auto Launch = [&] {
    kernel<<<blocksFor(Lists * LANES, THREADS), THREADS>>>(
        Lengths, Starts, Others, Weights, In, Out, Sums, Lists);
  };
  KIND == 4 ? measure(Out, Launch) : measure(Sums, Launch);
}
