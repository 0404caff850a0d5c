// Tunes the C library's allocator for a process that runs a compiler pass.

#ifndef SPANCC_SUPPORT_HEAP_H
#define SPANCC_SUPPORT_HEAP_H

namespace spancc {

/// Asks for huge pages, as a large parse misses the address cache all the time.
void useHugePages();

/// Asks the same for the programs that this process starts, unless the user has
/// tuned them.
void passOnHugePages();

} // namespace spancc

#endif
