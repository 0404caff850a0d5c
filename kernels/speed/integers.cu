// Integer work: hashes, generators, bit tricks, strings and graphs.

#include "speed.h"
#include <cstdint>

constexpr int Size = 1 << 20;

__device__ uint32_t rotate(uint32_t Word, int Bits) {
  return Word >> Bits | Word << (32 - Bits);
}

__constant__ uint32_t RoundKeys[64];

__global__ void compress(const uint32_t *In, uint32_t *Out) {
  int I = blockIdx.x * blockDim.x + threadIdx.x, N = gridDim.x * blockDim.x;
  uint32_t W[64], S[8];
  for (int K = 0; K < 16; ++K)
    W[K] = In[K * N + I];
#pragma unroll
  for (int K = 16; K < 64; ++K)
    W[K] = W[K - 16] + W[K - 7] +
           (rotate(W[K - 15], 7) ^ rotate(W[K - 15], 18) ^ W[K - 15] >> 3) +
           (rotate(W[K - 2], 17) ^ rotate(W[K - 2], 19) ^ W[K - 2] >> 10);
  for (int K = 0; K < 8; ++K)
    S[K] = RoundKeys[K];
#pragma unroll
  for (int K = 0; K < 64; ++K) {
    uint32_t A = S[7] +
                 (rotate(S[4], 6) ^ rotate(S[4], 11) ^ rotate(S[4], 25)) +
                 ((S[4] & S[5]) ^ (~S[4] & S[6])) + RoundKeys[K] + W[K];
    uint32_t B = (rotate(S[0], 2) ^ rotate(S[0], 13) ^ rotate(S[0], 22)) +
                 ((S[0] & S[1]) ^ (S[0] & S[2]) ^ (S[1] & S[2]));
    for (int J = 7; J > 0; --J)
      S[J] = S[J - 1];
    S[4] += A;
    S[0] = A + B;
  }
  for (int K = 0; K < 8; ++K)
    Out[K * N + I] = S[K];
}

CASE(sha256) {
  RandomArray<uint32_t> In(32 * Size, 0, 4e9), Out(16 * Size, 0, 1);
  CHECK(cudaMemcpyToSymbol(RoundKeys, In, sizeof RoundKeys, 0,
                           cudaMemcpyDeviceToDevice));
  measure(Out, [&] { compress<<<2 * Size / 128, 128>>>(In, Out); });
}

__global__ void countInCircle(unsigned *Out, int Draws) {
  unsigned I = blockIdx.x * blockDim.x + threadIdx.x, Hits = 0;
  for (int Draw = 0; Draw < Draws; ++Draw) {
    uint4 C = {I, unsigned(Draw), 0, 0};
    uint2 Key = {12345, 6789};
    for (int Round = 0; Round < 10; ++Round) {
      uint64_t A = uint64_t(0xD2511F53) * C.x, B = uint64_t(0xCD9E8D57) * C.z;
      C = {unsigned(B >> 32) ^ C.y ^ Key.x, unsigned(B),
           unsigned(A >> 32) ^ C.w ^ Key.y, unsigned(A)};
      Key.x += 0x9E3779B9;
      Key.y += 0xBB67AE85;
    }
    float X = C.x * 0x1p-32f, Y = C.y * 0x1p-32f;
    Hits += fmaf(X, X, Y * Y) < 1;
  }
  Out[I] = Hits;
}

CASE(philox) {
  DeviceArray<unsigned> Out(Size);
  measure(Out, [&] { countInCircle<<<Size / 256, 256>>>(Out, 64); });
}

__global__ void collatz(int *Out, uint64_t First) {
  int I = blockIdx.x * blockDim.x + threadIdx.x, Steps = 0;
  for (uint64_t N = First + I; N != 1; ++Steps)
    N = N % 2 ? 3 * N + 1 : N / 2;
  Out[I] = Steps;
}

CASE(collatz) {
  DeviceArray<int> Out(Size);
  measure(Out, [&] { collatz<<<Size / 256, 256>>>(Out, 1000000); });
}

__global__ void nearestCode(const uint64_t *Codes, const uint64_t *Book,
                            int *Out, int Entries) {
  int I = blockIdx.x * blockDim.x + threadIdx.x, Least = 257, Best = -1;
  uint64_t Mine[4];
  for (int K = 0; K < 4; ++K)
    Mine[K] = Codes[4 * I + K];
  for (int Entry = 0; Entry < Entries; ++Entry) {
    int Distance = 0;
    for (int K = 0; K < 4; ++K)
      Distance += __popcll(Mine[K] ^ Book[4 * Entry + K]);
    if (Distance < Least) {
      Least = Distance;
      Best = Entry;
    }
  }
  Out[I] = Best;
}

CASE(hamming) {
  RandomArray<uint64_t> Codes(Size, 0, 1e19), Book(1600, 0, 1e19);
  DeviceArray<int> Out(Size / 4);
  measure(Out,
          [&] { nearestCode<<<Size / 1024, 256>>>(Codes, Book, Out, 400); });
}

__global__ void editDistance(const char *Words, const char *Query, int *Out,
                             int Length) {
  constexpr int Width = 16;
  int I = blockIdx.x * blockDim.x + threadIdx.x, Row[Width + 1];
  for (int J = 0; J <= Width; ++J)
    Row[J] = J;
  for (int K = 0; K < Length; ++K) {
    int Corner = Row[0];
    Row[0] = K + 1;
    for (int J = 1; J <= Width; ++J) {
      int Swap = Corner + (Words[I * Width + J - 1] != Query[K]);
      Corner = Row[J];
      Row[J] = min(Swap, min(Row[J], Row[J - 1]) + 1);
    }
  }
  Out[I] = Row[Width];
}

CASE(edit_distance) {
  RandomArray<char> Words(16 * Size, 97, 101), Query(40, 97, 101);
  DeviceArray<int> Out(Size);
  measure(Out,
          [&] { editDistance<<<Size / 256, 256>>>(Words, Query, Out, 40); });
}

__global__ void checksum(const uint8_t *Bytes, const uint32_t *Table,
                         uint32_t *Out, size_t Length) {
  __shared__ uint32_t Shared[256];
  Shared[threadIdx.x] = Table[threadIdx.x];
  __syncthreads();
  size_t I = blockIdx.x * blockDim.x + threadIdx.x, N = gridDim.x * blockDim.x;
  uint32_t Sum = ~0U;
  for (size_t K = 0; K < Length; ++K)
    Sum = Shared[(Sum ^ Bytes[K * N + I]) & 255] ^ Sum >> 8;
  Out[I] = ~Sum;
}

CASE(crc32) {
  RandomArray<uint8_t> Bytes(128 * Size, 0, 256);
  RandomArray<uint32_t> Table(256, 0, 4e9), Out(Size, 0, 1);
  measure(Out, [&] { checksum<<<Size / 256, 256>>>(Bytes, Table, Out, 128); });
}

__global__ void butterflies(const uint32_t *In, const uint32_t *Roots,
                            uint32_t *Out) {
  constexpr uint64_t Prime = 998244353;
  __shared__ uint32_t Values[512];
  for (int I = threadIdx.x; I < 512; I += 256)
    Values[I] = In[blockIdx.x * 512 + (__brev(I) >> 23)];
  for (int Half = 1; Half < 512; Half *= 2) {
    __syncthreads();
    int K = threadIdx.x % Half, I = threadIdx.x / Half * 2 * Half + K;
    uint32_t A = Values[I];
    uint32_t B = uint64_t(Values[I + Half]) * Roots[Half + K] % Prime;
    Values[I] = (A + B) % Prime;
    Values[I + Half] = (A + Prime - B) % Prime;
  }
  __syncthreads();
  for (int I = threadIdx.x; I < 512; I += 256)
    Out[blockIdx.x * 512 + I] = Values[I];
}

CASE(number_transform) {
  RandomArray<uint32_t> In(16 * Size, 0, 9e8), Roots(512, 0, 9e8),
      Out(16 * Size, 0, 1);
  measure(Out, [&] { butterflies<<<Size / 32, 256>>>(In, Roots, Out); });
}

__global__ void countCommon(const int *Lists, const int *Pairs, int Degree,
                            unsigned long long *Total) {
  int I = blockIdx.x * blockDim.x + threadIdx.x, Common = 0;
  int A = Pairs[2 * I] * Degree, B = Pairs[2 * I + 1] * Degree;
  int EndA = A + Degree, EndB = B + Degree;
  while (A < EndA && B < EndB) {
    if (Lists[A] == Lists[B]) {
      ++Common, ++A, ++B;
    } else if (Lists[A] < Lists[B]) {
      ++A;
    } else {
      ++B;
    }
  }
  if (Common)
    atomicAdd(&Total[I % 1024], Common);
}

CASE(triangle_count) {
  std::vector<int> Lists = randomValues<int>(32 * 512, 1, 8);
  for (size_t I = 0; I < Lists.size(); ++I)
    Lists[I] += I % 32 ? Lists[I - 1] : 0;
  DeviceArray<int> Neighbours(Lists);
  RandomArray<int> Pairs(2 * Size, 0, 512);
  DeviceArray<unsigned long long> Total(1024);
  measure(Total, [&] {
    countCommon<<<Size / 256, 256>>>(Neighbours, Pairs, 32, Total);
  });
}

__global__ void relax(int64_t Edges, const int2 *Ends, const int *Lengths,
                      const int *Known, int *Next, bool *Changed) {
  for (int64_t E = blockIdx.x * blockDim.x + threadIdx.x; E < Edges;
       E += blockDim.x * gridDim.x) {
    int Distance = Known[Ends[E].x] + Lengths[E];
    if (Distance < Known[Ends[E].y]) {
      atomicMin(&Next[Ends[E].y], Distance);
      *Changed = true;
    }
  }
}

CASE(shortest_paths) {
  constexpr int Edges = 8 * Size, Nodes = 1 << 14;
  RandomArray<int> Ends(2 * Edges, 0, Nodes), Lengths(Edges, 500, 2000),
      Known(Nodes, 0, 1000), Next(Nodes, 1000, 2000);
  DeviceArray<bool> Changed(4);
  measure(Next, [&] {
    relax<<<1024, 256>>>(Edges, (int2 *)Ends.data(), Lengths, Known, Next,
                         Changed);
  });
}

template <int Rank> struct Dimensions {
  int64_t Of[Rank];
};

template <int Rank>
__global__ void permute(const float *In, float *Out, Dimensions<Rank> Sizes,
                        Dimensions<Rank> Strides, int64_t Total) {
  int64_t I = blockIdx.x * int64_t(blockDim.x) + threadIdx.x;
  if (I >= Total)
    return;
  int64_t Rest = I, From = 0;
#pragma unroll
  for (int D = Rank - 1; D >= 0; --D) {
    int64_t Quotient = Rest / Sizes.Of[D];
    From += (Rest - Quotient * Sizes.Of[D]) * Strides.Of[D];
    Rest = Quotient;
  }
  Out[I] = In[From];
}

CASE(permute_int64) {
  constexpr int Total = 6 * 10 * 28 * 50 * 96;
  RandomArray<float> In(Total), Out(Total);
  measure(Out, [&] {
    permute<5><<<blocksFor(Total), 256>>>(
        In, Out, {6, 10, 28, 50, 96},
        {96 * 28, 96 * 28 * 6 * 50, 96, 96 * 28 * 6, 1}, Total);
  });
}

__global__ void dayOfMonth(const int64_t *Seconds, int *Out, size_t N) {
  size_t I = blockIdx.x * size_t(blockDim.x) + threadIdx.x;
  if (I >= N)
    return;
  int64_t Days = Seconds[I] / 86400 + 719468, Day = Days % 146097;
  int64_t Year = (Day - Day / 1460 + Day / 36524 - Day / 146096) / 365;
  Day -= 365 * Year + Year / 4 - Year / 100;
  int64_t Month = (5 * Day + 2) / 153;
  Out[I] = Month * 100 + Day - (153 * Month + 2) / 5 + Seconds[I] % 3600 / 60;
}

CASE(calendar_int64) {
  RandomArray<int64_t> Seconds(16 * Size, 0, 4e9);
  DeviceArray<int> Out(16 * Size);
  measure(Out,
          [&] { dayOfMonth<<<Size / 16, 256>>>(Seconds, Out, 16 * Size); });
}
