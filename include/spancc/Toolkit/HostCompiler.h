// Finding the host compiler and its headers.

#ifndef SPANCC_TOOLKIT_HOSTCOMPILER_H
#define SPANCC_TOOLKIT_HOSTCOMPILER_H

#include "spancc/Support/LLVM.h"
#include "llvm/Support/VersionTuple.h"
#include <string>
#include <vector>

namespace spancc {

struct HostCompiler {
  /// The driver that was asked for, gcc by default. It may be a C driver.
  std::string Path;
  /// The C++ driver of the same installation, for linking. It is Path where
  /// there is no other.
  std::string CXXPath;
};

/// The compiler that \p Requested (the value of -ccbin: a program or a folder)
/// names, else that of NVCC_CCBIN, else gcc. A name that leads back to spancc
/// counts as none. It starts no process.
Expected<HostCompiler> findHostCompiler(StringRef Requested);

/// How a host compiler sees C++.
struct HostEnvironment {
  /// Its <...> search list without its own builtin headers.
  std::vector<std::string> Includes;
  /// The rest. clang has its own of most, but not omp.h or quadmath.h.
  std::vector<std::string> BuiltinIncludes;
  llvm::VersionTuple GnuVersion; ///< __GNUC__, minor and patch level.
  bool IsClang = false;
  llvm::VersionTuple Version; ///< Its own; for gcc, the same as GnuVersion.
};

/// Asks \p Compiler, or the cache. Of \p HostFlags, those that move the search
/// list count, such as --sysroot=, -stdlib= and -nostdinc++. CPATH and
/// CPLUS_INCLUDE_PATH are left out, since clang reads them itself.
Expected<HostEnvironment>
probeHostCompiler(const HostCompiler &Compiler,
                  ArrayRef<std::string> HostFlags = {});

} // namespace spancc

#endif
