// Arithmetic and arrays that our passes rewrite give what they give on the host.
// REQUIRES: gpu
// RUN: %nvcc -arch=native -I%{kernels} %s -o %t && %t | FileCheck %s
// CHECK: PASS

#include "check.h"
#include <cstdint>

constexpr unsigned Threads = 256, Inputs = 1024;

struct CountBits {
  __host__ __device__ unsigned operator()(const unsigned *In, unsigned Thread) {
    unsigned char Before = 250;
    for (uint64_t Bits = uint64_t(In[Thread] >> Thread % 32) << Thread % 40;
         Bits; Bits &= Bits - 1)
      ++Before;
    unsigned After = 0, Bits = In[Thread] & Thread;
    do
      ++After;
    while (Bits &= Bits - 1);
    return Before << 8 | After;
  }
};

struct SameGuard {
  __host__ __device__ unsigned operator()(const unsigned *In, unsigned Thread) {
    unsigned Sums[] = {1, 2, 3, 4}, Last = Thread;
    for (unsigned I = 0; I < Thread % 11; ++I)
      if (Thread % 3)
        Last = Last * 5 + In[Thread + I];
    for (unsigned J = 0; J < 4; ++J)
      if (In[Thread] % 4) {
        unsigned Before = Last;
        Last = Sums[J];
        Sums[J] += Before ^ In[Thread + 32 * J];
      }
    return Sums[0] + 3 * Sums[1] + 7 * Sums[2] + 11 * Sums[3] + 13 * Last;
  }
};

struct TwoTests {
  __host__ __device__ unsigned operator()(const unsigned *In, unsigned Thread) {
    size_t Column = In[Thread] % 5, Row = In[Thread + 1] % 40, Rows = In[0] % 8;
    unsigned Sum = Thread;
    for (int J = 0; J < 32; J += 8)
      if (Column < Rows && Row + J < Rows + 30)
        Sum = Sum * 3 + In[(Row + J) * Rows + Column];
    return Sum;
  }
};

struct RowEnds {
  __host__ __device__ unsigned operator()(const unsigned *In, unsigned Thread) {
    unsigned Sum = 1, Length = In[Thread] % 150;
    for (unsigned Item = 0; Item < 4; ++Item)
      if (32 * Item + Thread % 32 < Length)
        Sum += In[32 * Item + Thread] * In[Thread + 500];
    for (unsigned Item = 0; Item < 4; ++Item)
      if (32 * Item + Thread % 32 >= Length)
        Sum ^= In[32 * Item + Thread] * In[Thread + 600];
    return Sum;
  }
};

struct Upwind {
  __host__ __device__ static unsigned mix(unsigned A, unsigned B) {
    for (int Round = 0; Round < 9; ++Round)
      A = (A ^ A >> 7) * 77 + B;
    return A;
  }
  __host__ __device__ unsigned operator()(const unsigned *In, unsigned Thread) {
    unsigned Own = In[Thread], Next = In[Thread + 1];
    return Own % 3 ? mix(Own, Next) : mix(Next, Thread);
  }
};

struct PaddedPairs {
  __host__ __device__ unsigned operator()(const unsigned *In, unsigned Thread) {
    const auto *Pairs = reinterpret_cast<const uint2 *>(In);
    uint2 Last = {Thread, 7};
    for (unsigned I = 0; I < Thread % 5; ++I) {
      uint2 Next = In[Thread + I] % 2 ? Pairs[Thread + I] : Last;
      Last = {Next.y + Last.x, Next.x * 3};
    }
    return Last.x ^ Last.y;
  }
};

struct DivideSmall {
  __host__ __device__ unsigned operator()(const unsigned *In, unsigned Thread) {
    int Signed = int(Thread % 64) - 32, By = int(In[Thread] % 8) + 1;
    return Thread / 35 + 7 * (Thread % 35) + 401 * (Signed / 3) +
           9001 * (Signed % By) + uint16_t(In[Thread]) / uint8_t(Thread | 1);
  }
};

struct ArrayAfterLoop {
  __host__ __device__ unsigned operator()(const unsigned *In, unsigned Thread) {
    unsigned Sums[32];
    for (unsigned K = 0; K < 32; ++K)
      Sums[K] = K;
    for (unsigned Round = 0; Round < In[0] % 2 + 2; ++Round) {
      Sums[In[Round] % 32] ^= Thread;
      for (unsigned I = 0; I < Thread % 5; ++I) {
#pragma unroll
        for (unsigned K = 0; K < 300; ++K)
          Sums[K % 30] += Sums[(K + 7) % 32] * In[I + K];
        if (Sums[3] % 4 == 0)
          break;
      }
    }
    return Sums[Thread % 32];
  }
};

struct SwapHalves {
  struct alignas(8) Four {
    uint16_t Parts[4];
  };
  __host__ __device__ unsigned operator()(const unsigned *In, unsigned Thread) {
    Four Old = reinterpret_cast<const Four *>(In)[Thread], New;
    for (int I = 0; I < 4; ++I)
      New.Parts[3 - I] = Old.Parts[I] * (I + 2) + Thread;
    uint64_t Whole;
    memcpy(&Whole, &New, sizeof Whole);
    return Whole % 1000000007;
  }
};

struct WalkTile {
  __host__ __device__ unsigned operator()(const unsigned *In, unsigned Thread) {
    unsigned Hash = 0;
    for (unsigned I = Thread; I < Inputs; I += Threads)
      Hash = 31 * Hash + (In[I] % 3 ? In[I] : I);
    for (unsigned I = Thread; I < Inputs - 24; I += Threads)
      Hash = 31 * Hash + I;
    return Hash;
  }
};

struct Pick {
  __host__ __device__ unsigned operator()(const unsigned *In, unsigned Thread) {
    float X = In[Thread] % 16, Y = In[Thread + 1] % 16, Z = Thread % 16;
    unsigned Odd = Thread % 2, Last = 5;
    if ((X > Y) != (Z > Y) && X < 2 * (Y - Z) + 7) {
      Odd = !Odd;
      Last = Thread;
    }
    return 2 * Last + Odd;
  }
};

struct Quotients {
  __host__ __device__ unsigned operator()(const unsigned *In, unsigned Thread) {
    unsigned Hash = 0, Wrapping = -Thread;
    int Signed = int(In[Thread] % 512) - 300;
#pragma unroll
    for (int K = -2; K < 3; ++K) {
      unsigned Small = Thread + 96 * (K + 2);
      Hash = 31 * Hash + ((Signed + 64 * K) >> 5) + 7 * (Small / 24);
      Hash = 31 * Hash + Small % 24 + 9 * ((Wrapping + 96 * (K + 2)) >> 4);
    }
    return Hash;
  }
};

struct GuardedParts {
  template <typename Part>
  __host__ __device__ unsigned hash(const unsigned *In, unsigned Thread) {
    struct alignas(16) {
      Part Parts[16 / sizeof(Part)];
    } Row;
    Part Next = 200;
    for (Part &Each : Row.Parts)
      Each = Next += 77;
    if (In[Thread] % 3)
      Row = reinterpret_cast<const decltype(Row) *>(In)[Thread];
    unsigned Hash = In[Thread + 1] % 5 ? 0 : In[Thread + 2];
    for (Part Each : Row.Parts)
      Hash = 31 * Hash + Each;
    return Hash;
  }
  __host__ __device__ unsigned operator()(const unsigned *In, unsigned Thread) {
    return hash<uint16_t>(In, Thread) + 3 * hash<uint8_t>(In, Thread);
  }
};

struct Signs {
  __host__ __device__ unsigned operator()(const unsigned *In, unsigned Thread) {
    float X = In[Thread] % 64, Y = In[Thread + 1] % 64, Z = Thread;
    bool Flip = In[Thread + 2] % 2;
    return int((Flip ? -X : X) + Z) + 1000 * int(Z - (Flip ? -Y : Y)) +
           1000000 * int(X + (Flip ? Z : -Z));
  }
};

struct NestedChoices {
  __host__ __device__ unsigned operator()(const unsigned *In, unsigned Thread) {
    unsigned Hash = 0;
#pragma unroll
    for (unsigned Form = 0; Form < 4; ++Form) {
      float A = In[Thread + Form] % 4, B = In[Thread + Form + 4] % 4;
      unsigned New = 31 * Hash + Thread;
      unsigned Inner = Form % 2 ? (B < 2 ? New : Hash) : (B < 2 ? Hash : New);
      Hash = Form / 2 ? (A < 2 ? Inner : Hash) : (A < 2 ? Hash : Inner);
    }
    return Hash;
  }
};

struct Rejoin {
  __host__ __device__ unsigned operator()(const unsigned *In, unsigned Thread) {
    int64_t I = int(In[Thread]), Width = int(In[0] % 7) + 2;
    int64_t Height = int(In[1] % 5) - 6, Depth = Thread % 3 + 1;
    int64_t Row = I / Width, Plane = Row / Height;
    return ((Plane / Depth * Depth + Plane % Depth) * Height + Row % Height) *
               (Width + 1) +
           I % Width;
  }
};

/// The index may be negative, though the address is not.
template <typename Index> struct RejoinAfterPlane {
  __host__ __device__ unsigned operator()(const unsigned *In, unsigned Thread) {
    volatile Index OfAnySize = Index(In[Thread] % 600) - 300;
    Index I = OfAnySize, Plane = In[2] % 100 + 300;
    Index Width = In[0] % 7 + 2, Height = In[1] % 5 + 2, Row = I / Width;
    const unsigned *Middle = In + Plane;
    return Middle[(Row / Height * Height + Row % Height) * Width + I % Width];
  }
};

struct SortPairs {
  __host__ __device__ unsigned operator()(const unsigned *In, unsigned Thread) {
    unsigned Keys[4], Values[4], Hash = 0;
    for (int I = 0; I < 4; ++I)
      Keys[I] = (Values[I] = In[Thread + I]) % 8;
    auto Swap = [](unsigned *Pair) {
      unsigned Old = Pair[0];
      Pair[0] = Pair[1];
      Pair[1] = Old;
    };
#pragma unroll
    for (int Step = 0; Step < 9; ++Step)
      if (int I = Step % 3; Keys[I] > Keys[I + 1]) {
        Swap(Keys + I);
        Swap(Values + I);
      }
    for (int I = 0; I < 4; ++I)
      Hash = 31 * Hash + Keys[I] + 9 * Values[I];
    return Hash;
  }
};

template <typename Index> struct GuardedRun {
  __host__ __device__ unsigned operator()(const unsigned *In, unsigned Thread) {
    Index First = Index(Thread) - Index(In[1] % 200),
          Bound = Index(In[Thread] % 800) - 200;
    unsigned Sum = Thread;
    if (Thread % 7 == 0)
      Bound = Index(uint64_t(In[Thread]) << 8 * (sizeof(Index) - 4));
    for (int Round = 0; Round < 2; ++Round)
#pragma unroll
      for (int K = 0; K < 12; ++K)
        if (First + 32 * K < Bound)
          Sum = Sum * 3 + In[Thread + Round + 32 * K];
    return Sum;
  }
};

/// Short of registers, as in element-sizes.cu.
struct TwoSizes {
  __host__ __device__ unsigned operator()(const unsigned *In, unsigned Thread) {
    unsigned Held[80];
#pragma unroll
    for (unsigned &Item : Held)
      Item = *static_cast<const volatile unsigned *>(In);
    int I = int(Thread) * int(In[0] % 2) / 2 + int(In[Thread] % 100);
    uint4 Four = reinterpret_cast<const uint4 *>(In)[I];
    unsigned Sum = In[I] - Four.x * Four.y * Four.z * Four.w;
#pragma unroll
    for (unsigned Item : Held)
      Sum = Sum * 3 + Item;
    return Sum;
  }
};

struct Recurrence {
  __host__ __device__ unsigned operator()(const unsigned *In, unsigned Thread) {
    unsigned Sums[100];
    int Count = Thread % 100 + 1;
    Sums[0] = Thread;
    for (int I = 1; I < Count; ++I)
      Sums[I] = 3 * Sums[I - 1] + In[I];
    return Sums[Count - 1] ^ Sums[In[Thread] % Count];
  }
};

template <typename Body>
__global__ void __launch_bounds__(Threads)
    apply(unsigned *Out, const unsigned *In) {
  Out[threadIdx.x] = Body()(In, threadIdx.x);
}

template <typename Body> static void check(const char *Name) {
  auto Host = randomValues<unsigned>(Inputs, 0, 4e9);
  DeviceArray<unsigned> In(Host), Out(Threads);
  apply<Body><<<1, Threads>>>(Out, In);
  std::vector<unsigned> Expected(Threads);
  for (unsigned Thread = 0; Thread < Threads; ++Thread)
    Expected[Thread] = Body()(Host.data(), Thread);
  expect(Name, Out.read(), Expected);
}

__global__ void raise(double *Data) {
  double X = Data[0];
  Data[0] = pow(X, 3.0);
  Data[1] = pow(-X, 1.5);
  Data[2] = pow(X, -2.0);
}

int main() {
  requireGpu();
  check<CountBits>("bits");
  check<SameGuard>("same guard");
  check<TwoTests>("two tests");
  check<RowEnds>("row ends");
  check<Upwind>("upwind");
  check<PaddedPairs>("padded pairs");
  check<DivideSmall>("small divisions");
  check<ArrayAfterLoop>("array");
  check<SwapHalves>("halves");
  check<WalkTile>("tile");
  check<Pick>("picks");
  check<Quotients>("quotients");
  check<GuardedParts>("guarded parts");
  check<Rejoin>("rejoined");
  check<RejoinAfterPlane<int>>("rejoined index");
  check<RejoinAfterPlane<int64_t>>("rejoined address");
  check<SortPairs>("swaps");
  check<Signs>("signs");
  check<NestedChoices>("nested choices");
  check<GuardedRun<int>>("guarded run");
  check<GuardedRun<int64_t>>("wide guarded run");
  check<TwoSizes>("two sizes");
  check<Recurrence>("recurrence");
  DeviceArray<double> Powers(std::vector<double>{-4, 0, 0});
  raise<<<1, 1>>>(Powers);
  expect("powers", Powers.read(), {-64, 8, 0.0625}, 1e-15);
  return pass();
}
