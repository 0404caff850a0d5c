// Toolkit-shaped roots: a folder with bin/nvcc, include/, lib64/ and nvvm/ as
// build systems expect them, made of links, in which nvcc is spancc.

#ifndef SPANCC_TOOLKIT_ROOT_H
#define SPANCC_TOOLKIT_ROOT_H

#include "spancc/Toolkit/Toolkit.h"
#include "llvm/ADT/STLFunctionalExtras.h"

namespace spancc {

/// The root of \p Kit, for TOP and CUDA_HOME: the folder above spancc's bin/ if
/// that was linked for \p Kit, else one in the cache, made on first use. Any
/// number of processes may ask at once.
Expected<std::string> toolkitRoot(const Toolkit &Kit);

using LibraryWriter = llvm::function_ref<Error(StringRef Folder)>;

/// A root in the cache whose lib64/ has what \p WriteLibraries puts there in
/// place of the toolkit's files. \p Variant must change when its output would.
Expected<std::string> toolkitRootWith(const Toolkit &Kit, StringRef Variant,
                                      LibraryWriter WriteLibraries);

/// Makes the folder above spancc's bin/ a root, unless it is one.
Error linkInstalledRoot();

/// The folders for -L in which -lcudart, -lcublas and -lcuda resolve: the
/// toolkit's own, or for wheels those of its root.
Expected<std::vector<std::string>> linkDirs(const Toolkit &Kit);

} // namespace spancc

#endif
