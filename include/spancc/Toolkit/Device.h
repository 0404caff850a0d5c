// Asking this machine's driver for its GPUs.

#ifndef SPANCC_TOOLKIT_DEVICE_H
#define SPANCC_TOOLKIT_DEVICE_H

#include "spancc/Target/Arch.h"
#include "llvm/Support/VersionTuple.h"
#include <optional>
#include <string>
#include <vector>

namespace spancc {

struct Device {
  std::string Name; ///< "NVIDIA H100 80GB HBM3".
  Arch Architecture;
};

struct DeviceDriver {
  llvm::VersionTuple CUDAVersion; ///< The newest release that it knows: 13.0.
  std::optional<llvm::VersionTuple> Version; ///< 580.65.6.
  /// Those that CUDA_VISIBLE_DEVICES shows. It may be empty.
  std::vector<Device> Devices;
};

/// Loads libcuda, which takes long and starts threads. The error says why
/// there is no usable driver.
Expected<DeviceDriver> queryDeviceDriver();

} // namespace spancc

#endif
