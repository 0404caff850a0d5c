// Whole files, read and written with errors that name them.

#ifndef SPANCC_SUPPORT_FILE_H
#define SPANCC_SUPPORT_FILE_H

#include "spancc/Support/LLVM.h"
#include "llvm/Support/MemoryBuffer.h"
#include <memory>
#include <string>

namespace spancc {

Expected<std::unique_ptr<llvm::MemoryBuffer>> readFile(const Twine &Path);

/// Replaces \p Path with \p Bytes, whole or not at all. "-" is stdout.
Error writeFile(StringRef Path, StringRef Bytes);
/// The same, for bytes that are in several places.
Error writeParts(StringRef Path, ArrayRef<StringRef> Bytes);

std::string joinPath(StringRef Folder, const Twine &Name);

/// The real path of the running program.
const std::string &executablePath();

/// The installed lib/spancc folder: shipped headers and the device library.
std::string resourceDir();

} // namespace spancc

#endif
