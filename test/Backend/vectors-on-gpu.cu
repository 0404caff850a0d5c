// Accesses that we join, and loops that we copy, give the host's results at
// every alignment and length.
// REQUIRES: gpu
// RUN: %nvcc -arch=native -I%{kernels} %s -o %t && %t | FileCheck %s
// CHECK: PASS

#include "check.h"
#include <cstdint>

constexpr int Threads = 64, Size = 2048, Terms = 1024;

__constant__ unsigned DeviceTerms[Terms];
static unsigned HostTerms[Terms];

struct Eight {
  unsigned Items[8];
};

struct Struct {
  __host__ __device__ void operator()(const unsigned *In, unsigned *Out,
                                      int Thread, int N) {
    Eight Own = reinterpret_cast<const Eight *>(In)[Thread];
    for (int Item = 0; Item < 8; ++Item)
      Own.Items[Item] = Own.Items[Item] * 3 + Own.Items[7 - Item] + N;
    reinterpret_cast<Eight *>(Out)[Thread] = Own;
  }
};

/// The second store to an item must stay the later one.
struct Twice {
  __host__ __device__ void operator()(const unsigned *In, unsigned *Out,
                                      int Thread, int N) {
    unsigned *Own = Out + Thread * 8, First = In[Thread];
    Own[0] = First, Own[1] = First + 1;
    Own[N % 4] += 100;
    Own[2] = First + 2, Own[3] = First + 3;
    Own[4] = Own[1], Own[5] = Own[0], Own[6] = 6, Own[7] = 7;
  }
};

/// The loads of two groups take turns with the stores of a third.
struct Crossed {
  __host__ __device__ void operator()(const unsigned *__restrict__ In,
                                      unsigned *__restrict__ Out, int Thread,
                                      int N) {
    const unsigned *Left = In + Thread * 4, *Right = In + N + Thread * 8;
    for (int Item = 0; Item < 4; ++Item)
      Out[Thread * 4L + Item] = Left[Item] * 3 + Right[3 - Item];
  }
};

struct Arms {
  __host__ __device__ void operator()(const unsigned *In, unsigned *Out,
                                      int Thread, int) {
    In += Thread * 4;
    uint4 V = uintptr_t(In) % 16 == 0 ? *reinterpret_cast<const uint4 *>(In)
                                      : uint4{In[0], In[1], In[2], In[3]};
    Out[Thread] = V.x + 3 * V.y + 5 * V.z + 7 * V.w;
  }
};

struct Table {
  __host__ __device__ void operator()(const unsigned *In, unsigned *Out,
                                      int Thread, int N) {
    unsigned Best = 0, Place = 0;
    for (int I = 0; I < N; ++I) {
#ifdef __CUDA_ARCH__
      unsigned Next = In[Thread] * DeviceTerms[I];
#else
      unsigned Next = In[Thread] * HostTerms[I];
#endif
      if (Next > Best)
        Best = Next, Place = I;
    }
    Out[Thread] = Best ^ Place;
  }
};

template <typename Work>
__global__ void run(const unsigned *In, unsigned *Out, int N) {
  Work()(In, Out, threadIdx.x, N);
}

template <typename Work> static void check(const char *Name) {
  std::vector<unsigned> In = randomValues<unsigned>(Size, 0, 4e9);
  DeviceArray<unsigned> DeviceIn(In);
  for (int N = 0; N < 400; N += 7) {
    int From = N % 4, To = N / 4 % 4;
    std::vector<unsigned> Out(Size);
    DeviceArray<unsigned> DeviceOut(Out);
    run<Work><<<1, Threads>>>(DeviceIn.data() + From, DeviceOut.data() + To, N);
    for (int Thread = 0; Thread < Threads; ++Thread)
      Work()(In.data() + From, Out.data() + To, Thread, N);
    expect(Name, DeviceOut.read(), Out);
  }
}

/// Lanes that have made their trips end, and the others go on shuffling.
__global__ void countLanes(unsigned *Out, int N) {
  unsigned Sum = 0;
  for (int I = threadIdx.x; I < N; I += 32)
    Sum = Sum * 3 + __shfl_sync(~0U, I, 0);
  Out[threadIdx.x] = Sum;
}

static void checkLanes() {
  for (int N = 1; N < 400; N += 13) {
    std::vector<unsigned> Out(32);
    DeviceArray<unsigned> DeviceOut(Out);
    countLanes<<<1, 32>>>(DeviceOut, N);
    for (int I = 0; I < N; ++I)
      Out[I % 32] = Out[I % 32] * 3 + I / 32 * 32;
    expect("lanes", DeviceOut.read(), Out);
  }
}

int main() {
  requireGpu();
  for (unsigned I = 0; I < Terms; ++I)
    HostTerms[I] = I * 2654435761U;
  CHECK(cudaMemcpyToSymbol(DeviceTerms, HostTerms, sizeof(HostTerms)));
  check<Struct>("struct");
  check<Twice>("twice");
  check<Crossed>("crossed");
  check<Arms>("arms");
  check<Table>("table");
  checkLanes();
  return pass();
}
