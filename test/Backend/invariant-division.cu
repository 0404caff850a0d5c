// A loop takes the reciprocal of a 64-bit divisor that it does not change once.
// RUN: %nvcc -arch=sm_90 -ptx %s -o %t && FileCheck %s < %t

// CHECK-LABEL: .entry fixed(
// CHECK:     rcp.approx.ftz.f32
// CHECK:     $L__BB
// CHECK-DAG: mul.hi.u32
// CHECK-DAG: mul.hi.u64
// CHECK-DAG: div.u64 %{{.*}}, -1,
// CHECK-NOT: {{div|rem}}.
extern "C" __global__ void fixed(long *Data, long Divisor, int N) {
#pragma unroll 1
  for (int I = 0; I < N; ++I)
    Data[I] = Data[I] / Divisor + Data[I] % Divisor;
}

// Read without a sign, a negative divisor has another reciprocal. So the loop
// starts with two that are not yet known.
// CHECK-LABEL: .entry bothSigns(
// CHECK-DAG: mov.b64 [[ONE:%rd[0-9]+]], 0;
// CHECK-DAG: mov.b64 [[OTHER:%rd[0-9]+]], [[ONE]];
// CHECK:     "nounroll"
// CHECK-DAG: div.u64 [[ONE]], -1,
// CHECK-DAG: div.u64 [[OTHER]], -1,
extern "C" __global__ void bothSigns(long *Data, long Divisor, int N) {
#pragma unroll 1
  for (int I = 0; I < N; ++I)
    Data[I] = Data[I] % Divisor + size_t(Data[I]) / Divisor;
}

// CHECK-LABEL: .entry changing(
// CHECK-NOT: rcp.approx
// CHECK:     div.s64
extern "C" __global__ void changing(long *Data, int N) {
#pragma unroll 1
  for (int I = 0; I < N; ++I)
    Data[I] /= Data[0];
}

// Where 32 bits will do, they also do for the remainder.
// CHECK-LABEL: .entry both(
// CHECK:     div.u32
// CHECK-NOT: bra
// CHECK:     {{mul.lo.s32|rem.u32}}
extern "C" __global__ void both(long *Data, long Dividend) {
  long Divisor = Data[2];
  Data[0] = Dividend / Divisor;
  Data[1] = Dividend % Divisor;
}

// The 32-bit division does not wait for that test.
// CHECK-LABEL: .entry early(
// CHECK-NOT: bra
// CHECK:     div.u32
// CHECK:     bra
// CHECK:     div.s64
extern "C" __global__ void early(long *Data, long Dividend) {
  *Data = Dividend / Data[1];
}

// Three 64-bit reciprocals would take too many registers.
// CHECK-LABEL: .entry many(
// CHECK-COUNT-3: rcp.approx.ftz.f32
// CHECK-NOT:     mul.hi.u64
extern "C" __global__ void many(long *Data, long X, long Y, long Z, int N) {
#pragma unroll 1
  for (int I = 0; I < N; ++I)
    Data[I] = Data[I] / X / Y % Z;
}

// A grid-stride loop keeps no 64-bit reciprocal.
// CHECK-LABEL: .entry strided(
// CHECK:     rcp.approx.ftz.f32
// CHECK-NOT: mul.hi.u64
// CHECK:     div.u64 %{{.*}}, %{{.*}}, %
// CHECK-NOT: mul.hi.u64
extern "C" __global__ void strided(size_t *Data, size_t Divisor, size_t N) {
  for (size_t I = threadIdx.x; I < N; I += blockDim.x * gridDim.x)
    Data[I] = I / Divisor;
}

// Unless its dividend is a hash, which 32 bits never hold.
// CHECK-LABEL: .entry hashes(
// CHECK:     mul.hi.u64
// CHECK:     ret;
extern "C" __global__ void hashes(size_t *Data, size_t Divisor, size_t N) {
#pragma unroll 1
  for (size_t I = threadIdx.x; I < N; I += blockDim.x * gridDim.x) {
    size_t Hash = Data[I] * 0x9e3779b97f4a7c15;
    Data[I] = (Hash ^ Hash >> 31) % Divisor;
  }
}

// A loop around another keeps no wide reciprocal either.
// CHECK-LABEL: .entry outer(
// CHECK:     rcp.approx.ftz.f32
// CHECK-NOT: mul.hi.u64
// CHECK:     ret;
extern "C" __global__ void outer(long *Data, long Divisor, int N) {
  for (int I = 0; I < N; ++I)
    for (long J = Data[I] / Divisor; Data[J]; ++J)
      Data[J] = 0;
}

// It does where the numbers are no indices.
// CHECK-LABEL: .entry euclid(
// CHECK:       "nounroll"
// CHECK-NOT:   rem.u32
// CHECK:       bra
// CHECK:       rem.u32
extern "C" __global__ void euclid(size_t *Out, size_t A, size_t B) {
#pragma unroll 1
  while (B) {
    size_t Rest = A % B;
    A = B;
    B = Rest;
  }
  *Out = A;
}

// CHECK-LABEL: .entry hashed(
// CHECK:       bar.sync
// CHECK-NOT:   rem.u32
// CHECK:       bra
// CHECK:       rem.u32
extern "C" __global__ void hashed(size_t *Data, int N) {
  size_t Hash = 0;
  if (N)
    Hash = Data[0] ^ Data[N];
  __syncthreads();
  *Data = Hash % Data[2];
}

// Unrolled, a grid's loop still holds no wide reciprocal.
// CHECK-LABEL: .entry unrolledGrid(
// CHECK-NOT:   div.u64 %{{.*}}, -1,
// CHECK:       ret;
extern "C" __global__ void unrolledGrid(size_t *Data, size_t Divisor,
                                        size_t N) {
#pragma unroll 4
  for (size_t I = threadIdx.x; I < N; I += size_t(blockDim.x) * gridDim.x)
    Data[I] = I / Divisor;
}

// It does for numbers from an array, which may well fill their 64 bits.
// CHECK-LABEL: .entry loadedInGrid(
// CHECK:       div.u64 %{{.*}}, -1,
extern "C" __global__ void loadedInGrid(size_t *Data, size_t Divisor, int N) {
  for (int I = threadIdx.x; I < N; I += blockDim.x * gridDim.x)
    Data[I] /= Divisor;
}

// The copies of a loop that takes both results have one divisor.
// CHECK-LABEL:   .entry bothResults(
// CHECK-COUNT-4: div.u64 %{{.*}}, -1,
extern "C" __global__ void bothResults(long *Data, const long *Sizes, int N) {
  long Size = *Sizes, Sum = 0;
#pragma unroll 4
  for (int I = 0; I < N; ++I)
    Sum += Data[I] / Size ^ Data[I] % Size;
  *Data = Sum;
}
