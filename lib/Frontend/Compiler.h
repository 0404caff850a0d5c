// Sets clang up for one pass over a CUDA source.

#ifndef SPANCC_LIB_FRONTEND_COMPILER_H
#define SPANCC_LIB_FRONTEND_COMPILER_H

#include "spancc/Frontend/Passes.h"
#include "llvm/Support/VirtualFileSystem.h"
#include <memory>
#include <optional>

namespace clang {
class CompilerInstance;
class DiagnosticConsumer;
class Preprocessor;
} // namespace clang

namespace spancc {

/// clang puts a hash of this in the names of static kernels and variables of
/// relocatable code. The passes replace it with the source's module id.
constexpr llvm::StringLiteral PlaceholderUnitId = "spancc";

/// The arguments of clang's driver. No \p Target means the host pass.
std::vector<std::string> driverArguments(const Source &Src,
                                         std::optional<Arch> Target);

/// Null if clang refuses the flags; \p Diagnostics has then been told why.
std::unique_ptr<clang::CompilerInstance>
createCompiler(const Source &Src, std::optional<Arch> Target,
               clang::DiagnosticConsumer &Diagnostics,
               llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> Files =
                   llvm::vfs::getRealFileSystem());

/// Has \p PP add the files that it reads to \p Report.
void recordDependencies(clang::Preprocessor &PP, PassReport &Report);

} // namespace spancc

#endif
