// The questions that discovery asks of the file system. A file that cannot be
// read counts as absent.

#ifndef SPANCC_LIB_TOOLKIT_FILES_H
#define SPANCC_LIB_TOOLKIT_FILES_H

#include "spancc/Support/File.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/VersionTuple.h"
#include <optional>
#include <string>
#include <vector>

namespace spancc {

namespace fs = llvm::sys::fs;
using llvm::VersionTuple;
using llvm::sys::path::filename;
using llvm::sys::path::parent_path;

/// Whether \p Folder holds \p Name.
bool holds(StringRef Folder, const Twine &Name);

/// The path of \p Name in the first of \p Folders that holds it.
std::optional<std::string> findIn(ArrayRef<std::string> Folders,
                                  const Twine &Name);

/// \p Path with its links resolved, or as it is where that fails.
std::string realPath(const Twine &Path);

/// The paths in \p Folder whose names start with \p Prefix. Numbers in names
/// descend, so the newest release comes first.
std::vector<std::string> listFolder(StringRef Folder, StringRef Prefix = "");

/// The entries of a variable such as PATH.
std::vector<std::string> pathsInVariable(StringRef Name);

/// Every program called \p Name on PATH, in order.
std::vector<std::string> programsOnPath(StringRef Name);

/// The rest of the first line of a file that starts with \p Start, trimmed.
std::optional<std::string> readLineAfter(const Twine &Path, StringRef Start);

/// The dotted number with which \p Text starts.
std::optional<VersionTuple> leadingVersion(StringRef Text);

/// From 12090, as CUDA_VERSION and the driver have it, to 12.9.
VersionTuple decodeCUDAVersion(unsigned Number);

/// Whether two include folders lead to the same CUDA headers.
bool haveSameHeaders(StringRef Left, StringRef Right);

} // namespace spancc

#endif
