// What a cubin or a PTX text says about itself.

#ifndef SPANCC_OBJECT_DEVICECODE_H
#define SPANCC_OBJECT_DEVICECODE_H

#include "spancc/Target/Arch.h"
#include "llvm/Support/VersionTuple.h"

namespace spancc {

/// Its strings point into the image.
struct DeviceCode {
  Arch Code;
  unsigned PTXVersion = 0;    ///< For PTX, as 10 * major + minor.
  unsigned ABIVersion = 0;    ///< For a cubin.
  llvm::VersionTuple Toolkit; ///< For a cubin: the release of its ptxas.
  StringRef Compatibility;    ///< For a cubin: its .nv.compat section.
  StringRef FirstKernel;      ///< The mangled name of a kernel or a function.
  bool IsEmpty = true;        ///< It has neither code nor variables.
};

bool isCubin(StringRef Bytes);
Expected<DeviceCode> readCubin(StringRef Bytes);
Expected<DeviceCode> readPTX(StringRef Text);

} // namespace spancc

#endif
