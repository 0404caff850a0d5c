// Makes the device bitcode of a parsed source.

#ifndef SPANCC_LIB_FRONTEND_DEVICEMODULE_H
#define SPANCC_LIB_FRONTEND_DEVICEMODULE_H

#include "Manifest.h"
#include "spancc/Frontend/Source.h"

namespace llvm {
class Module;
} // namespace llvm

namespace spancc {

class ParsedUnit;
struct ReachedCode;

/// \p Host is null if there is no host pass. Returns null after an error.
llvm::Module *generateDeviceModule(ParsedUnit &Unit, const ReachedCode &Reached,
                                   const Source &Src, const Manifest *Host);

/// Has the __device__ and __constant__ variables emitted that only the host or
/// the driver API will use. On either side it must come before checkSpaces.
void keepDeviceVariables(ParsedUnit &Unit, const Manifest *Host);

} // namespace spancc

#endif
