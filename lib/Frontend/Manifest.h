// What the host pass tells the device passes.

#ifndef SPANCC_LIB_FRONTEND_MANIFEST_H
#define SPANCC_LIB_FRONTEND_MANIFEST_H

#include "spancc/Support/LLVM.h"
#include "llvm/ADT/StringSet.h"
#include <string>

namespace spancc {

struct Manifest {
  /// Tells this compilation's static device symbols from every other's.
  std::string ModuleId;
  /// The device names of the kernels and variables that the host registers.
  llvm::StringSet<> Symbols;
  /// The positions of the host functions that lead to one of them.
  llvm::StringSet<> KeptBodies;
};

Error writeManifest(const Manifest &Contents, StringRef Path);
Expected<Manifest> readManifest(StringRef Path);

} // namespace spancc

#endif
