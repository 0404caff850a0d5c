// Stand-ins for NVIDIA's libraries that load the real ones on first use.

#ifndef SPANCC_RUNTIME_LAZYCUDA_H
#define SPANCC_RUNTIME_LAZYCUDA_H

#include "spancc/Support/LLVM.h"
#include <string>
#include <vector>

namespace spancc {

/// The toolkit from which the stand-ins are generated.
struct LazyToolkit {
  std::vector<std::string> IncludeDirs;
  /// With the folder of the driver's link stub, where there is one.
  std::vector<std::string> LibraryDirs;
};

/// Fills \p Folder, which must exist, with libcudart.a, libcudart_static.a,
/// libcuda.a, libcublas.a and so on, for each library that the toolkit has, and
/// a linker script lib*.so that names each. A link that has -L \p Folder first
/// needs no other change. \p Libraries, as in "cudart" or "cublas", limits the
/// work to those; names that have no stand-in are passed over; empty means all.
Error writeLazyLibraries(const LazyToolkit &Kit, StringRef Folder,
                         ArrayRef<std::string> Libraries = {});

} // namespace spancc

#endif
