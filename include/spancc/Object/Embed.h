// Completes a host object with its device code.

#ifndef SPANCC_OBJECT_EMBED_H
#define SPANCC_OBJECT_EMBED_H

#include "spancc/Object/Record.h"

namespace spancc {

/// Returns \p HostObject with \p FatBinary as the contents of its placeholder
/// \p Section, and with \p R as an allocated note. The placeholder must be all
/// that the section holds; symbols at its start take the new size.
Expected<std::string> embedFatBinary(StringRef HostObject, StringRef Section,
                                     StringRef FatBinary, const Record &R);

} // namespace spancc

#endif
