// A loop of math functions or of arithmetic, with few loads.
// TYPE: float | double
// THREADS: 128 | 256 | 256 | 512
// FORM: 1 | 1 | 2 | 3
// TRIPS: Trips | Trips | 48
// TERM: sin(X * K) / K | exp(-X * K) * cos(X + K) | log(X + K) * X | X / K
// TERM: sqrt(X * K + 1) | tanh(X * Sum + K) | pow(X, 1 / K) | erf(X / K)
// TERM: atan2(X, K) | 1 / (X * X + K * K) | X * (1 - Sum) * Sum / 8 + X / 64
// TERM: exp(-(X - K) * (X - K) / 50) | cbrt(X + K) | log1p(X / K)
// TERM: sinpi(X * K) | (X / (Sum + 1) - Sum) / 2 | rsqrt(X + K) * exp2(-K * X)
// TERM: cosh(X / K)

__device__ TYPE sum(TYPE X, const TYPE *RESTRICT Table, int Trips) {
  TYPE Sum = 0;
  UNROLL for (int Trip = 1; Trip <= TRIPS; ++Trip) {
    TYPE K = FORM == 2 ? Table[Trip] : TYPE(Trip);
    Sum += TERM;
    if (FORM == 3 && Sum > 40)
      break;
  }
  return Sum;
}

__global__ void BOUNDS kernel(const TYPE *RESTRICT In,
                              const TYPE *RESTRICT Table, TYPE *RESTRICT Out,
                              INDEX N, int Trips) {
  INDEX I = THREAD_INDEX;
  if (I < N)
    Out[I] = sum(In[I], Table, Trips);
}

void run() {
  constexpr unsigned Size = (8 << 20) / sizeof(TYPE);
  RandomArray<TYPE> In(Size, 0.1, 2), Table(64, 1, 9), Out(Size);
  measure(Out, [&] {
    kernel<<<blocksFor(Size, THREADS), THREADS>>>(In, Table, Out, Size, 48);
  });
}
