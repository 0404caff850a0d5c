// Brings the host code that clang generates for kernels and device variables
// into line with nvcc's.

#ifndef SPANCC_LIB_FRONTEND_REGISTRATION_H
#define SPANCC_LIB_FRONTEND_REGISTRATION_H

#include "Manifest.h"
#include "spancc/Frontend/Source.h"

namespace clang {
class Decl;
} // namespace clang

namespace llvm {
class Module;
} // namespace llvm

namespace spancc {

class ParsedUnit;

Manifest finishRegistration(llvm::Module &Module, const ParsedUnit &Unit,
                            const Source &Src);

/// \p Name with \p ModuleId in place of the hash of PlaceholderUnitId.
std::string withModuleId(StringRef Name, const ParsedUnit &Unit,
                         StringRef ModuleId);

/// \p Name, the symbol of \p D, as nvcc has it on the device: in a whole
/// program a static kernel's lacks the mark of internal linkage.
std::string withoutStaticMark(StringRef Name, const clang::Decl *D,
                              const Source &Src);

} // namespace spancc

#endif
