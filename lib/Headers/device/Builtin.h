// The device library defines the functions that NVIDIA's headers declare and
// libdevice lacks. The backend binds an undefined function f to the one that
// has the symbol "spancc.f".

#ifndef SPANCC_DEVICE_BUILTIN_H
#define SPANCC_DEVICE_BUILTIN_H

using I32 = int;
using U32 = unsigned;
using I64 = long long;
using U64 = unsigned long long;
using U16 = unsigned short;

struct alignas(8) float2 {
  float X, Y;
};
struct alignas(16) float4 {
  float X, Y, Z, W;
};

/// Starts the definition of the function whose symbol in user code is Name.
#define BUILTIN(Result, Name, ...)                                             \
  Result builtin_##Name(__VA_ARGS__) asm("spancc." #Name);                     \
  Result builtin_##Name(__VA_ARGS__)

/// A constant by the time that the optimiser runs.
#define TARGET_ARCH __nvvm_reflect("__CUDA_ARCH")

#endif
