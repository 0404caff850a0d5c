// The options that change the code of kernels. The defaults are nvcc's.

#ifndef SPANCC_BACKEND_DEVICEOPTIONS_H
#define SPANCC_BACKEND_DEVICEOPTIONS_H

#include <cstdint>
#include <string>
#include <tuple>
#include <vector>

namespace spancc {

enum class DeviceDebugInfo : uint8_t { None, Lines, Full };

struct DeviceOptions {
  bool Optimize = true;                              ///< Off under -G alone.
  DeviceDebugInfo DebugInfo = DeviceDebugInfo::None; ///< -lineinfo, -G.
  bool Relocatable = false;                          ///< -rdc.
  /// The approximate functions of --use_fast_math. The option also sets the
  /// next four fields.
  bool FastMath = false;
  bool FlushDenormals = false;      ///< --ftz.
  bool PreciseDivision = true;      ///< --prec-div.
  bool PreciseSqrt = true;          ///< --prec-sqrt.
  bool FuseMultiplyAdd = true;      ///< --fmad.
  bool RestrictPointers = false;    ///< --restrict.
  bool KeepDeviceFunctions = false; ///< --keep-device-functions.
  bool LimitsRegisters = false;     ///< -maxrregcount, also for ptxas.
  std::vector<std::string> Entries; ///< --entries; empty keeps every kernel.

  /// The cache's keys are made of these.
  auto fields() {
    return std::tie(Optimize, DebugInfo, Relocatable, FastMath, FlushDenormals,
                    PreciseDivision, PreciseSqrt, FuseMultiplyAdd,
                    RestrictPointers, KeepDeviceFunctions, LimitsRegisters,
                    Entries);
  }
};

} // namespace spancc

#endif
