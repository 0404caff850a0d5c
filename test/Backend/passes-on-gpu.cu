// Loops that our passes rewrite give what the same code gives on the host.
// REQUIRES: gpu
// RUN: %nvcc -arch=native -I%{kernels} %s -o %t && %t | FileCheck %s
// CHECK: PASS

#include "check.h"
#include <climits>
#include <cstdint>
#include <numeric>

template <typename Body, typename... Arguments>
__global__ void launch(Arguments... Values) {
  Body()(Values...);
}

template <typename Index> struct Combine {
  __host__ __device__ void operator()(unsigned *To, const unsigned *From,
                                      Index Start, Index End, Index Step) {
    for (Index I = Start; I < End; I += Step)
      To[I] = 3 * From[I] + To[I] + 1;
  }
};

template <typename Index> struct Gather {
  __host__ __device__ void operator()(unsigned *To, const unsigned *From,
                                      Index Start, Index End, Index Step) {
    unsigned Sum = 0;
    for (Index I = Start; I <= End; I += Step)
      Sum = 5 * Sum + From[From[I] % 64];
    *To = Sum;
  }
};

template <typename Index> struct TwoStores {
  __host__ __device__ void operator()(unsigned *To, const unsigned *From,
                                      Index Start, Index End, Index) {
    for (Index I = Start; I < End; I += 2) {
      unsigned Value = From[I];
      To[I] = Value + 1;
      To[I + 9] = Value * 7;
    }
  }
};

template <typename Index> struct GuardedRun {
  __host__ __device__ void operator()(unsigned *To, const unsigned *From,
                                      Index Start, Index End, Index Step) {
#pragma unroll
    for (int K = 0; K < 6; ++K)
      if (Start + 9 * K < End && From[K] % 3)
        To[long(Step) + Start + 9 * K] += From[long(Start) + K];
  }
};

template <typename Index> struct Dense {
  __host__ __device__ void operator()(unsigned *To, const unsigned *From,
                                      Index Start, Index End, Index) {
    for (Index I = Start; I != End; ++I)
      To[I] = From[I] + From[I + 1];
  }
};

template <typename Index> struct FewTrips {
  __host__ __device__ void operator()(unsigned *To, const unsigned *From,
                                      Index Start, Index, Index) {
    for (Index I = Start & 15; I < 32; I += 8)
      To[I] = 3 * From[I];
  }
};

template <typename Index> struct GuardedTrips {
  __host__ __device__ void operator()(unsigned *To, const unsigned *From,
                                      Index Start, Index End, Index) {
    for (Index I = Start & 15; I < 32; I += 8)
      To[I] = I < End ? From[I] : 5;
  }
};

template <typename Index> struct FixedStep {
  __host__ __device__ void operator()(unsigned *To, const unsigned *From,
                                      Index Start, Index End, Index) {
    for (Index I = Start; I < End; I += 5)
      To[I] = 3 * From[I] + 1;
  }
};

template <typename Index> struct Column {
  __host__ __device__ void operator()(unsigned *To, const unsigned *From,
                                      Index Start, Index End, Index Step) {
    long Pitch = long(Step % 4) - 1;
    for (long I = 0; I < long(End - Start); ++I)
      To[I * Pitch] = 3 * From[I * Pitch] + 1;
  }
};

template <typename Index> struct OwnList {
  __host__ __device__ void operator()(unsigned *To, const unsigned *From,
                                      Index Start, Index End, Index) {
    Index I = Start, Last = End - From[0] % 9 % (End - Start + 1);
    unsigned Sum = 0;
    do
      To[I] = Sum = 3 * Sum + From[I];
    while (++I < Last);
    To[-20] = Sum + I;
  }
};

template <typename Index> struct Rows {
  __host__ __device__ void operator()(unsigned *To, const unsigned *From,
                                      Index Start, Index End, Index Step) {
    // An unsigned row wraps around between its first access and its last.
    Index Row = Start - 3, Stride = std::is_signed_v<Index> ? Step - 5 : Step;
#pragma unroll
    for (int K = 0; K < 6; ++K)
      To[(Start + 2 * K) * 3 + 1] +=
          From[int((Row + K) * Stride)] + From[(Start + K) * Stride + End % 2];
  }
};

template <typename Index> struct Neighbours {
  __host__ __device__ void operator()(unsigned *To, const unsigned *From,
                                      Index Start, Index End, Index Step) {
    Index Row = Step * 7;
    unsigned Left = Start > 0 ? From[Row + (Start - 1)] : 1;
    unsigned Right = End % 3 ? From[Row + Start] : 2;
    long Chosen = From[0] % 2 ? long(int(Start)) : long(From[1] % 64);
    *To = Left * 3 + Right + From[Chosen * int(Step) / 8];
  }
};

template <typename Index> struct Search {
  __host__ __device__ void operator()(unsigned *To, const unsigned *From,
                                      Index Start, Index End, Index) {
    Index I = Start;
    while (I < End && From[I] % 16)
      ++I;
    *To = I;
  }
};

template <typename Index> struct LocalArray {
  __host__ __device__ void operator()(unsigned *To, const unsigned *From,
                                      Index Start, Index End, Index Step) {
    unsigned Sums[2] = {}, Only[1][3] = {{From[0], From[1], From[2]}};
    for (Index I = Start; I < End; I += Step) {
      Sums[0] += From[I];
      Sums[1] ^= From[I];
    }
    Only[Step / 10][1] += 7;
    *To = Sums[Step % 2] + Only[0][1] + Only[Step / 11][2];
  }
};

template <typename Index> struct ReadsAfterStore {
  __host__ __device__ void operator()(unsigned *To, const unsigned *From,
                                      Index Start, Index End, Index Step) {
    for (Index I = Start; I < End; I += Step) {
      To[I] = 3 * To[I] + 1;
      const_cast<unsigned *>(From)[I] ^= To[I] / 2;
    }
  }
};

template <typename Index> struct SumsInMemory {
  __host__ __device__ void operator()(unsigned *To, const unsigned *From,
                                      Index Start, Index End, Index Step) {
    for (Index I = Start; I < End; ++I)
      To[Step] = 3 * To[Step] + From[I];
    for (int I = 0; I < int(End - Start) / 9; ++I) {
      To[1] += From[I * (int(Step) - 4)];
      To[2] ^= From[I] + To[1];
    }
  }
};

/// One thread runs the loop on arrays that overlap in every way.
template <template <typename> class Body, typename Index>
void checkOverlaps(const char *What) {
  std::mt19937 Random(1);
  for (int Round = 0; Round < 400; ++Round) {
    auto Host = randomValues<unsigned>(512, 0, 4e9, Round);
    DeviceArray<unsigned> Device(Host);
    int To = 128, From = To + int(Random() % 65) - 32;
    Index Start = Index(Random() % 16) - (std::is_signed_v<Index> ? 8 : 0);
    Index End = Start + Random() % 90, Step = 1 + Random() % 9;
    launch<Body<Index>><<<1, 1>>>(Device + To, Device + From, Start, End, Step);
    Body<Index>()(&Host[To], &Host[From], Start, End, Step);
    expect(What, Device.read(), Host);
  }
}

/// The index comes as close to its type's end as the language allows.
template <typename Index> struct NearTheEnd {
  __host__ __device__ void operator()(unsigned *To, const unsigned *From,
                                      Index Start, Index End, Index Step) {
    unsigned Sum = 0;
    for (Index I = Start; I < End; I += Step)
      Sum = 5 * Sum + From[I & 63];
    *To = Sum;
  }
};

template <typename Index> void checkRange(Index Start, Index End, Index Step) {
  auto Host = randomValues<unsigned>(65, 0, 4e9);
  DeviceArray<unsigned> Device(Host);
  launch<NearTheEnd<Index>>
      <<<1, 1>>>(Device + 64, Device.data(), Start, End, Step);
  NearTheEnd<Index>()(&Host[64], Host.data(), Start, End, Step);
  expect("range", Device.read(), Host);
}

/// Where the test fails, the index would overflow or leave the array.
struct Window {
  __host__ __device__ void operator()(unsigned *To, const unsigned *From,
                                      int Centre, int Radius, int N) {
    unsigned Sum = 0;
    double Moment = 0;
    for (int U = -Radius; U <= Radius; ++U)
      if (Centre + U >= 0 && Centre + U < N)
        Sum = 5 * Sum + From[Centre + U];
    for (int U = -Radius; U <= Radius; ++U)
      if (!(U + Centre >= N || U + Centre < 0))
        Sum += From[(Centre + U) * 2];
    for (int U = Centre - Radius; U < Centre + Radius; U += 3)
      Moment = Moment / 2 + U;
    int Distance = 0;
    for (int U = Radius; U < N; ++U)
      Distance += abs(short(From[U]) - short(From[U + 1]));
    To[0] = Sum;
    To[1] = Distance;
    memcpy(To + 2, &Moment, sizeof Moment);
  }
};

static void checkWindows() {
  auto Host = randomValues<unsigned>(68, 0, 4e9);
  DeviceArray<unsigned> Device(Host);
  for (int N : {INT_MIN, -1, 0, 1, 7, 32})
    for (int Centre : {INT_MIN + 20, -9, -1, 0, 5, 31, 40, INT_MAX - 20})
      for (int Radius = 0; Radius < 12; ++Radius) {
        launch<Window><<<1, 1>>>(Device + 64, Device.data(), Centre, Radius, N);
        Window()(&Host[64], Host.data(), Centre, Radius, N);
        expect("window", Device.read(), Host);
      }
}

__global__ void readWrapping(unsigned *Out, const unsigned *Middle, int8_t I,
                             int8_t Step) {
  Out[0] = Middle[I] + 1000 * Middle[int8_t(I + 1)] +
           1000000 * Middle[int8_t(I + Step)];
}

static void checkShortIndices() {
  std::vector<unsigned> Host(512);
  std::iota(Host.begin(), Host.end(), 0);
  DeviceArray<unsigned> In(Host), Out(1);
  readWrapping<<<1, 1>>>(Out, In + 256, 127, 3);
  expect("short indices", Out.read(), {130128383});
}

/// Makes 2^31 trips and more.
__global__ void countLong(unsigned *Out, unsigned Trips) {
  unsigned State = 1;
  for (unsigned I = 0; I < Trips; ++I)
    asm volatile("add.u32 %0, %0, 3;" : "+r"(State));
  *Out = State;
}

template <typename T>
__global__ void divideOnGrid(T *Out, const T *In, int Count, T Divisor) {
  for (int I = threadIdx.x; I < Count; I += blockDim.x * gridDim.x)
    Out[I] = In[I] / Divisor ^ (In[I] ^ 1) % Divisor;
}

template <typename T> struct Divide {
  __host__ __device__ void operator()(unsigned *Out, const T *In, int Count,
                                      T Divisor) {
    for (int I = 0; I < Count; ++I) {
      T Quotient = In[I] / Divisor, Rest = (In[I] ^ 1) % Divisor;
      memcpy(Out + 4 * I, &Quotient, sizeof(T));
      Rest ^= uint64_t(In[I] ^ 2) / uint64_t(Divisor);
      // This divisor changes, and is neither 0 nor -1.
      T Other = (In[I] & ~T(1)) | 2;
      Rest ^= Divisor / Other ^ Divisor % Other;
      memcpy(Out + 4 * I + 2, &Rest, sizeof(T));
    }
  }
};

template <typename T> void checkDivision() {
  std::mt19937_64 Random(1);
  std::vector<T> Values;
  for (int Bit = 0; Bit < 64; ++Bit)
    for (uint64_t Near : {uint64_t(1) << Bit, Random() >> Bit})
      for (uint64_t Value : {Near - 1, Near, Near + 1, -Near})
        Values.push_back(Value);
  DeviceArray<T> In(Values);
  int Count = Values.size();
  std::vector<unsigned> Host(4 * Count);
  DeviceArray<unsigned> Out(4 * Count);
  DeviceArray<T> OnGrid(Count);
  for (T Divisor : Values) {
    if (Divisor == 0 || (std::is_signed_v<T> && Divisor == T(-1)))
      continue;
    launch<Divide<T>><<<1, 1>>>(Out.data(), In.data(), Count, Divisor);
    Divide<T>()(Host.data(), Values.data(), Count, Divisor);
    expect("division", Out.read(), Host);
    divideOnGrid<T><<<1, 32>>>(OnGrid, In, Count, Divisor);
    std::vector<T> Wrong = OnGrid.read();
    for (int I = 0; I < Count; ++I)
      Wrong[I] ^= Values[I] / Divisor ^ (Values[I] ^ 1) % Divisor;
    expect("division on a grid", Wrong, std::vector<T>(Count));
  }
}

__global__ void rotate(unsigned *Values, int Steps) {
  __shared__ unsigned Ring[64];
  unsigned Mine = Values[threadIdx.x];
#pragma unroll 4
  for (int I = 0; I < Steps; ++I) {
    Ring[threadIdx.x] = __shfl_xor_sync(0xffffffff, Mine, 1);
    __syncthreads();
    Mine = 3 * Ring[(threadIdx.x + 7) % 64] + I;
    __syncthreads();
  }
  Values[threadIdx.x] = Mine;
}

static void checkBarriers(int Steps) {
  auto Host = randomValues<unsigned>(64, 0, 4e9);
  DeviceArray<unsigned> Device(Host);
  rotate<<<1, 64>>>(Device, Steps);
  for (int I = 0; I < Steps; ++I) {
    auto Before = Host;
    for (int Thread = 0; Thread < 64; ++Thread)
      Host[Thread] = 3 * Before[(Thread + 7) % 64 ^ 1] + I;
  }
  expect("barriers", Device.read(), Host);
}

/// Hides from the optimiser where a number came from.
__device__ float opaque(float Value) {
  asm volatile("" : "+f"(Value));
  return Value;
}

__global__ void countChangedRoots(unsigned *Changed) {
  for (uint64_t Bits = blockIdx.x * blockDim.x + threadIdx.x; Bits >> 32 == 0;
       Bits += gridDim.x * blockDim.x) {
    float Sum = __uint_as_float(Bits) + 0x1p-70f;
    if (__float_as_uint(rsqrtf(Sum)) != __float_as_uint(rsqrtf(opaque(Sum))) ||
        __float_as_uint(__log2f(Sum)) != __float_as_uint(__log2f(opaque(Sum))))
      atomicAdd(Changed, 1);
  }
}

/// Tries every 32-bit divisor, on the dividends nearest to going wrong.
__global__ void countWrongQuotients(unsigned *Wrong, int Tries) {
  for (uint64_t Divisor = blockIdx.x * blockDim.x + threadIdx.x + 1;
       Divisor >> 32 == 0; Divisor += gridDim.x * blockDim.x) {
    unsigned Multiple = UINT_MAX / unsigned(Divisor) * Divisor;
    uint64_t Hidden = Divisor;
    asm volatile("" : "+l"(Hidden));
#pragma unroll 1
    for (int I = 0; I < Tries; ++I) {
      unsigned Dividend = I ? Multiple + 1 - I : UINT_MAX;
      if (Dividend / Hidden != Dividend / unsigned(Divisor))
        atomicAdd(Wrong, 1);
    }
  }
}

template <int Size> struct Record {
  unsigned Words[Size];
};

template <int Size> struct CopyRecords {
  __host__ __device__ void operator()(unsigned *Data) {
    auto *Records = reinterpret_cast<Record<Size> *>(Data);
    Record<Size> Local = Records[0];
    Local.Words[Local.Words[0] % Size] = 1;
    Records[1] = Local;
    memset(Data + 1, 0x5a, sizeof(Local) - 6);
  }
};

template <int Size> void checkCopies() {
  auto Host = randomValues<unsigned>(2 * Size + 1, 0, 4e9);
  DeviceArray<unsigned> Device(Host);
  launch<CopyRecords<Size>><<<1, 1>>>(Device.data());
  CopyRecords<Size>()(Host.data());
  expect("copies", Device.read(), Host);
}

/// None of these arrays is declared with the alignment that it needs.
__global__ void moveVectors(unsigned *Data, int Zero) {
  __shared__ char Odd[3];
  __shared__ unsigned Shared[8];
  unsigned Local[8];
  Odd[Zero] = 0;
  *reinterpret_cast<uint4 *>(&Shared[Zero]) = *reinterpret_cast<uint4 *>(Data);
  __syncthreads();
  reinterpret_cast<uint4 &>(Local[Zero]) = reinterpret_cast<uint4 &>(Shared[0]);
  Data[0] = Local[Zero + 3] + Odd[0];
}

__global__ void strideOverGrid(unsigned *Data, unsigned *Sums, int N,
                               int Option) {
  int Me = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned Sum = 0;
  for (int I = Me; I < N; I += gridDim.x * blockDim.x) {
    Sum = 5 * Sum + Data[I];
    if (Option)
      Data[I] = Sum;
  }
  Sums[Me] = Sum;
}

static void checkGrid(int N, int Option) {
  constexpr int Threads = 6;
  auto Host = randomValues<unsigned>(64, 0, 4e9);
  DeviceArray<unsigned> Data(Host), Sums(Threads);
  strideOverGrid<<<2, Threads / 2>>>(Data, Sums, N, Option);
  std::vector<unsigned> Expected(Threads);
  for (int I = 0; I < N; ++I) {
    unsigned &Sum = Expected[I % Threads];
    Sum = 5 * Sum + Host[I];
    if (Option)
      Host[I] = Sum;
  }
  expect("grid sums", Sums.read(), Expected);
  expect("grid", Data.read(), Host);
}

__device__ unsigned passOn(unsigned *__restrict__ Ring, unsigned Value) {
  for (int Round = 0; Round < 3; ++Round) {
    Ring[threadIdx.x] = Value;
    __syncthreads();
    Value = Ring[(threadIdx.x + 1) % 64] + 64;
    __syncthreads();
  }
  return Value;
}

/// Shares an array through __restrict__, and its address through memory.
__global__ void shareArray(unsigned *Out, unsigned **Table) {
  __shared__ unsigned Ring[64];
  Table[threadIdx.x] = Ring + threadIdx.x;
  Ring[threadIdx.x] = passOn(Ring, threadIdx.x);
  __syncthreads();
  Out[threadIdx.x] = *Table[threadIdx.x ^ 1];
}

static void checkSharing() {
  DeviceArray<unsigned> Out(64);
  DeviceArray<unsigned *> Table(64);
  shareArray<<<1, 64>>>(Out, Table);
  std::vector<unsigned> Expected(64);
  for (int I = 0; I < 64; ++I)
    Expected[I] = ((I ^ 1) + 3) % 64 + 3 * 64;
  expect("sharing", Out.read(), Expected);
}

template <typename Index> void checkIndex() {
  checkOverlaps<Combine, Index>("combine");
  checkOverlaps<Gather, Index>("gather");
  checkOverlaps<TwoStores, Index>("two stores");
  checkOverlaps<ReadsAfterStore, Index>("reads after store");
  checkOverlaps<SumsInMemory, Index>("sums in memory");
  checkOverlaps<GuardedRun, Index>("guarded run");
  checkOverlaps<Dense, Index>("dense");
  checkOverlaps<FewTrips, Index>("few trips");
  checkOverlaps<GuardedTrips, Index>("guarded trips");
  checkOverlaps<FixedStep, Index>("fixed step");
  checkOverlaps<Column, Index>("column");
  checkOverlaps<OwnList, Index>("own list");
  checkOverlaps<Rows, Index>("rows");
  checkOverlaps<Neighbours, Index>("neighbours");
  checkOverlaps<Search, Index>("search");
  checkOverlaps<LocalArray, Index>("local array");
  constexpr Index Last = std::numeric_limits<Index>::max();
  for (Index Step : {Index(1), Index(7), Index((1 << 28) - 1), Last / 8})
    for (int Steps = 0; Steps < 8; ++Steps)
      checkRange<Index>(Last - Steps * Step, Last - Step + 1, Step);
  checkRange<Index>(INT_MAX / 2 - 9, INT_MAX / 2 + 9, 1);
}

__global__ void mapItems(unsigned *__restrict__ Out,
                         const unsigned *__restrict__ In, int N) {
#pragma unroll
  for (int Item = 0; Item < 4; ++Item)
    if (int I = Item * blockDim.x + threadIdx.x; I < N)
      Out[I] = 3 * In[I];
}

static void checkItems(int N) {
  std::vector<unsigned> In = randomValues<unsigned>(128, 1, 999), Wanted(128);
  for (int I = 0; I < N; ++I)
    Wanted[I] = 3 * In[I];
  DeviceArray<unsigned> Out{std::vector<unsigned>(128)};
  mapItems<<<1, 32>>>(Out, DeviceArray<unsigned>(In), N);
  expect("items", Out.read(), Wanted);
}

int main() {
  requireGpu();
  checkIndex<int>();
  checkIndex<unsigned>();
  checkIndex<int64_t>();
  checkIndex<uint64_t>();
  checkRange<unsigned>(INT_MAX - 20U, INT_MAX + 20U, 3);
  checkRange<unsigned>(40, 41, -1U); // Counts down, and ends by wrapping.
  checkDivision<int64_t>();
  checkDivision<uint64_t>();
  for (int Steps = 0; Steps < 10; ++Steps)
    checkBarriers(Steps);
  for (int N = -1; N <= 64; ++N)
    for (int Option : {0, 1})
      checkGrid(N, Option);
  for (int N : {0, 1, 33, 127, 128})
    checkItems(N);
  checkSharing();
  checkWindows();
  checkShortIndices();
  DeviceArray<unsigned> Changed(1);
  countChangedRoots<<<1024, 256>>>(Changed);
  expect("roots", Changed.read(), {0});
  countWrongQuotients<<<1024, 256>>>(Changed, 3);
  expect("quotients", Changed.read(), {0});
  countLong<<<1, 1>>>(Changed, INT_MAX + 10U);
  expect("trips", Changed.read(), {1 + 3 * (INT_MAX + 10U)});
  checkCopies<35>();
  checkCopies<300>();
  DeviceArray<unsigned> Vector(std::vector<unsigned>{1, 2, 3, 4});
  moveVectors<<<1, 1>>>(Vector, 0);
  expect("vectors", Vector.read(), {4, 2, 3, 4});
  return pass();
}
