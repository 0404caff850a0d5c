// Bounds-checked access to the structures of untrusted files.

#ifndef SPANCC_LIB_OBJECT_BYTES_H
#define SPANCC_LIB_OBJECT_BYTES_H

#include "spancc/Support/LLVM.h"
#include <optional>

namespace spancc {

/// \p Size bytes from \p Offset on, if \p Bytes has them all.
inline std::optional<StringRef> sliceAt(StringRef Bytes, uint64_t Offset,
                                        uint64_t Size) {
  if (Offset > Bytes.size() || Size > Bytes.size() - Offset)
    return std::nullopt;
  return Bytes.substr(Offset, Size);
}

/// The structure at \p Offset, or null if \p Bytes ends too soon.
template <typename T> const T *structAt(StringRef Bytes, uint64_t Offset = 0) {
  static_assert(alignof(T) == 1);
  std::optional<StringRef> Slice = sliceAt(Bytes, Offset, sizeof(T));
  return Slice ? reinterpret_cast<const T *>(Slice->data()) : nullptr;
}

template <typename T> StringRef bytesOf(const T &Value) {
  return {reinterpret_cast<const char *>(&Value), sizeof(T)};
}

} // namespace spancc

#endif
