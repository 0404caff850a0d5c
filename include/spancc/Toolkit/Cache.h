// Results that are kept between commands, each under a hash of what it came
// from. A cache that cannot be read or written only costs time.

#ifndef SPANCC_TOOLKIT_CACHE_H
#define SPANCC_TOOLKIT_CACHE_H

#include "spancc/Support/LLVM.h"
#include "llvm/Support/MemoryBuffer.h"
#include <memory>
#include <optional>
#include <string>

namespace spancc {

/// Sixteen bytes that stand for \p Bytes.
std::string digest(StringRef Bytes);

/// The name of the entry of \p Kind that this build of spancc makes from
/// \p Parts.
std::string cacheKey(StringRef Kind, ArrayRef<StringRef> Parts);

/// The bytes that SPANCC_CACHE_SIZE allows.
Expected<uint64_t> cacheCapacity();

/// False under SPANCC_PLAIN, with a capacity of 0, or with no usable folder.
bool hasCache();

/// Whether SPANCC_PLAIN turns off the cache and every other shortcut.
bool isPlainRun();

struct CacheEntry {
  std::shared_ptr<llvm::MemoryBuffer> File;
  StringRef Contents;
};

/// None if the entry is absent or damaged.
std::optional<CacheEntry> loadFromCache(StringRef Key);

void storeInCache(StringRef Key, StringRef Contents);

/// Waits while another process holds the lock for \p Key, so that only one does
/// the work. A process that dies lets go.
class CacheLock {
public:
  /// It calls \p Meanwhile before it waits.
  CacheLock(StringRef Key, llvm::function_ref<void()> Meanwhile);
  CacheLock(const CacheLock &) = delete;
  CacheLock &operator=(const CacheLock &) = delete;
  ~CacheLock();

private:
  int File = -1;
};

struct CacheFile {
  std::string Path;
  std::string Kind;
  uint64_t Size = 0;
};

/// The folder of the entries.
Expected<std::string> cacheFolder();

std::vector<CacheFile> listCache(StringRef Folder);

} // namespace spancc

#endif
