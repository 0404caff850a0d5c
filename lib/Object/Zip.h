// The part of the zip format that wheels use.

#ifndef SPANCC_LIB_OBJECT_ZIP_H
#define SPANCC_LIB_OBJECT_ZIP_H

#include "spancc/Support/LLVM.h"
#include "llvm/ADT/STLFunctionalExtras.h"

namespace spancc {

/// The largest member that is decompressed.
constexpr uint64_t MaxZipMemberSize = uint64_t(4) << 30;

struct ZipMember {
  StringRef Name;
  StringRef Stored;
  uint64_t Size = 0; ///< Once decompressed.
  uint32_t CRC = 0;
  bool IsDeflated = false;
};

bool isZip(StringRef Bytes);

Error forEachZipMember(StringRef Bytes,
                       llvm::function_ref<void(const ZipMember &)> Visit);

/// Hands the contents to \p Take piece by piece, for as long as it returns
/// true. Where it takes them all, they are checked against the size and CRC.
Error streamZipMember(const ZipMember &Member,
                      llvm::function_ref<bool(StringRef)> Take);

} // namespace spancc

#endif
