// 128-bit divisions give the host's results, for operands of every length.
// REQUIRES: gpu
// RUN: %nvcc -arch=native -I%{kernels} %s -o %t && %t | FileCheck %s
// CHECK: PASS

#include "check.h"
#include <random>

using Long = unsigned __int128;

constexpr int Pairs = 1 << 20, Kinds = 8;

__host__ __device__ void divideAll(Long A, Long B, Long *Out) {
  auto Signed = [](Long Bits) { return static_cast<__int128>(Bits); };
  // The one signed quotient that overflows has an even dividend.
  __int128 Odd = Signed(A | 1);
  size_t Word = size_t(B) ? size_t(B) : 1;
  const Long All[Kinds] = {
      A / B,    A % B,    Long(Odd / Signed(B)),   Long(Odd % Signed(B)),
      A / Word, A % Word, Long(Odd / -1000000007), A % (Long(3) << 70)};
  for (int Kind = 0; Kind < Kinds; ++Kind)
    Out[Kind] = All[Kind];
}

__global__ void divide(const Long *Operands, Long *Out) {
  int I = blockIdx.x * blockDim.x + threadIdx.x;
  divideAll(Operands[2 * I], Operands[2 * I + 1], Out + Kinds * I);
}

/// Corrections are rare, except after long runs of equal bits.
static Long pick(std::mt19937_64 &Dice) {
  Long Bits = Dice();
  Bits = Bits << 64 | Dice();
  if (Dice() % 2) {
    Bits = 0;
    for (int Run = Dice() % 4; Run >= 0; --Run)
      Bits ^= ~Long(0) >> Dice() % 128;
  }
  Bits >>= Dice() % 2 ? Dice() % 128 : 0;
  return Dice() % 4 ? Bits : -Bits;
}

int main() {
  requireGpu();
  std::mt19937_64 Dice(1);
  std::vector<Long> Operands, Wanted(Kinds * Pairs);
  for (int I = 0; I < Pairs; ++I) {
    Long A = pick(Dice), B = std::max<Long>(pick(Dice), 1);
    // A multiple, or a neighbour of one.
    if (I % 2)
      A += Dice() % 3 - (A % B + 1);
    Operands.insert(Operands.end(), {A, B});
    divideAll(A, B, &Wanted[Kinds * I]);
  }
  DeviceArray<Long> Given(Operands), Out(Wanted.size());
  divide<<<Pairs / 256, 256>>>(Given, Out);
  if (Out.read() != Wanted)
    return std::puts("FAIL: a result differs"), 1;
  return pass();
}
