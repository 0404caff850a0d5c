// A small system for each thread, in local arrays.
// TYPE: float | double
// THREADS: 64 | 128 | 256
// KIND: 1 | 2 | 3 | 4 | 5 | 6
// ORDER: 3 | 4 | 6
// INNER: | | _Pragma("unroll")
// PLACE: I * Size + J | J * N + I

#define FOR(J) INNER for (int J = 0; J < ORDER; ++J)

constexpr int Size = KIND <= 3 ? ORDER * ORDER : ORDER;

__device__ void slope(const TYPE *Y, TYPE *Change) {
  FOR(J) {
    Change[J] = KIND == 4 ? (Y[(J + 1) % ORDER] - Y[(J + 2) % ORDER]) *
                                    Y[(J + ORDER - 1) % ORDER] -
                                Y[J] + 1
                          : sin(Y[(J + 1) % ORDER] - Y[J]);
  }
}

__global__ void BOUNDS kernel(const TYPE *RESTRICT In, TYPE *RESTRICT Out,
                              INDEX N, int Steps, TYPE Time) {
  INDEX I = THREAD_INDEX;
  if (I >= N)
    return;
  TYPE A[Size];
  INNER for (int J = 0; J < Size; ++J) A[J] = In[PLACE];
#if KIND <= 2
  FOR(J) A[J * ORDER + J] += 2 * ORDER;
#endif
#if KIND == 1 // The inverse.
  FOR(P) {
    TYPE Pivot = 1 / A[P * ORDER + P];
    A[P * ORDER + P] = 1;
    FOR(C) A[P * ORDER + C] *= Pivot;
    FOR(R) if (R != P) {
      TYPE Factor = A[R * ORDER + P];
      A[R * ORDER + P] = 0;
      FOR(C) A[R * ORDER + C] -= Factor * A[P * ORDER + C];
    }
  }
#elif KIND == 2 // Cholesky's factor.
  FOR(R) INNER for (int C = 0; C <= R; ++C) {
    TYPE Sum = A[R * ORDER + C];
    INNER for (int K = 0; K < C; ++K) Sum -=
        A[R * ORDER + K] * A[C * ORDER + K];
    A[R * ORDER + C] = R == C ? sqrt(Sum) : Sum / A[C * ORDER + C];
  }
#elif KIND == 3 // The leading eigenvector.
  TYPE V[ORDER], Next[ORDER];
  FOR(J) V[J] = 1;
  UNROLL for (int Step = 0; Step < Steps; ++Step) {
    TYPE Length = 0;
    FOR(R) {
      Next[R] = 0;
      FOR(C) Next[R] += A[R * ORDER + C] * V[C];
      Length += Next[R] * Next[R];
    }
    FOR(J) V[J] = Next[J] / sqrt(Length);
  }
  FOR(J) A[J] = V[J];
#elif KIND <= 5 // Runge and Kutta's steps.
  UNROLL for (int Step = 0; Step < Steps; ++Step) {
    TYPE Slopes[4][ORDER], Trial[ORDER];
    slope(A, Slopes[0]);
    INNER for (int Stage = 1; Stage < 4; ++Stage) {
      FOR(J)
      Trial[J] = A[J] + (Stage < 3 ? Time / 2 : Time) * Slopes[Stage - 1][J];
      slope(Trial, Slopes[Stage]);
    }
    FOR(J)
    A[J] += Time / 6 *
            (Slopes[0][J] + 2 * (Slopes[1][J] + Slopes[2][J]) + Slopes[3][J]);
  }
#else           // Newton's steps on a polynomial and an exponential.
  TYPE X = 1;
  UNROLL for (int Step = 0; Step < Steps; ++Step) {
    TYPE Value = 0, Slope = 0;
    FOR(J) Slope = Slope * X + Value, Value = Value * X + A[J];
    TYPE Change = (Value - 2 * exp(-X)) / (Slope + 2 * exp(-X));
    X -= Change;
    if (fabs(Change) < TYPE(1e-6))
      break;
  }
  A[0] = X;
#endif
  INNER for (int J = 0; J < Size; ++J) Out[PLACE] = A[J];
}

#undef FOR

void run() {
  constexpr unsigned N = KIND == 5 ? 1 << 17 : 1 << 19;
  RandomArray<TYPE> In(N * Size, 0.1, 1), Out(In.size());
  measure(Out, [&] { kernel<<<N / THREADS, THREADS>>>(In, Out, N, 20, 0.01); });
}
