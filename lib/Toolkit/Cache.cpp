#include "spancc/Toolkit/Cache.h"
#include "spancc/Support/File.h"
#include "spancc/Support/Message.h"
#include "spancc/Support/Process.h"
#include "spancc/Toolkit/CacheDir.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CachePruning.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"
#include <cmath>
#include <fcntl.h>
#include <link.h>
#include <sys/stat.h>
#include <unistd.h>

namespace spancc {

namespace fs = llvm::sys::fs;

/// llvm::pruneCache removes only files whose names start with this.
static constexpr llvm::StringLiteral Prefix = "llvmcache-";
static constexpr size_t DigestSize = 16;

std::string digest(StringRef Bytes) {
  llvm::XXH128_hash_t Hash =
      llvm::xxh3_128bits(llvm::arrayRefFromStringRef(Bytes));
  return {reinterpret_cast<const char *>(&Hash), DigestSize};
}

/// The program's ELF notes, which hold the linker's hash of its contents.
static std::string buildId() {
  std::string Notes;
  dl_iterate_phdr(
      [](dl_phdr_info *Program, size_t, void *Out) {
        for (const auto &Segment :
             ArrayRef(Program->dlpi_phdr, Program->dlpi_phnum))
          if (Segment.p_type == PT_NOTE)
            static_cast<std::string *>(Out)->append(
                // NOLINTNEXTLINE(performance-no-int-to-ptr)
                reinterpret_cast<const char *>(Program->dlpi_addr +
                                               Segment.p_vaddr),
                Segment.p_memsz);
        return 1;
      },
      &Notes);
  return Notes;
}

std::string cacheKey(StringRef Kind, ArrayRef<StringRef> Parts) {
  std::string Digests = buildId();
  for (StringRef Part : Parts)
    Digests += digest(Part);
  return (Kind + "-" + llvm::toHex(digest(Digests), /*LowerCase=*/true)).str();
}

Expected<uint64_t> cacheCapacity() {
  std::string Written = getVariable("SPANCC_CACHE_SIZE").value_or("5G");
  std::string Lower = StringRef(Written).trim().lower();
  StringRef Text = Lower;
  if (!Text.consume_back("ib"))
    Text.consume_back("b");
  size_t Power = Text.empty() ? 0 : StringRef("kmgt").find(Text.back()) + 1;
  Text = Text.drop_back(Power ? 1 : 0).rtrim();
  double Count = 0;
  if (Text.find_first_not_of("0123456789.") != StringRef::npos ||
      Text.size() > 15 || Text.getAsDouble(Count))
    return makeError("SPANCC_CACHE_SIZE is " + quote(Written) +
                     ", which is not a size; write one such as 500M or 5G, or "
                     "0 to turn the cache off");
  return static_cast<uint64_t>(
      std::min(std::ldexp(Count, 10 * static_cast<int>(Power)), 1e18));
}

Expected<std::string> cacheFolder() { return cacheDir("entries"); }

static uint64_t capacity() {
  return llvm::expectedToOptional(cacheCapacity()).value_or(0);
}

bool isPlainRun() { return getVariable("SPANCC_PLAIN").value_or("0") != "0"; }

/// Empty where there is no cache.
static const std::string &folder() {
  static const std::string Folder =
      capacity() == 0 || isPlainRun()
          ? ""
          : llvm::expectedToOptional(cacheFolder()).value_or("");
  return Folder;
}

bool hasCache() { return !folder().empty(); }

static std::string pathOf(StringRef Key) {
  return joinPath(folder(), Prefix + Key);
}

std::optional<CacheEntry> loadFromCache(StringRef Key) {
  if (!hasCache())
    return std::nullopt;
  std::string Path = pathOf(Key);
  auto File = llvm::MemoryBuffer::getFile(Path, /*IsText=*/false,
                                          /*RequiresNullTerminator=*/false);
  if (!File)
    return std::nullopt;
  StringRef Bytes = (*File)->getBuffer();
  if (Bytes.take_front(DigestSize) != digest(Bytes.substr(DigestSize)))
    return std::nullopt;
  // Pruning goes by the time of the last use, which few file systems keep.
  utimensat(AT_FDCWD, Path.c_str(), nullptr, 0);
  return CacheEntry{std::move(*File), Bytes.substr(DigestSize)};
}

void storeInCache(StringRef Key, StringRef Contents) {
  if (!hasCache() || Contents.size() > capacity())
    return;
  llvm::consumeError(writeParts(pathOf(Key), {digest(Contents), Contents}));
  llvm::CachePruningPolicy Policy;
  Policy.Interval = std::chrono::seconds(Contents.size() > (1 << 20) ? 0 : 10);
  Policy.Expiration = std::chrono::seconds(0);
  Policy.MaxSizeBytes = capacity();
  llvm::pruneCache(folder(), Policy);
}

CacheLock::CacheLock(StringRef Key, llvm::function_ref<void()> Meanwhile) {
  if (!hasCache() ||
      fs::openFileForWrite(pathOf(Key), File, fs::CD_OpenAlways) ||
      fs::tryLockFile(File) != std::errc::no_lock_available)
    return;
  Meanwhile();
  std::ignore = fs::lockFile(File);
}

CacheLock::~CacheLock() {
  if (File >= 0)
    close(File);
}

std::vector<CacheFile> listCache(StringRef Folder) {
  std::vector<CacheFile> Files;
  std::error_code Status;
  for (fs::directory_iterator It(Folder, Status), End; It != End && !Status;
       It.increment(Status)) {
    StringRef Name = llvm::sys::path::filename(It->path());
    if (auto File = It->status(); File && Name.consume_front(Prefix))
      Files.push_back(
          {It->path(), Name.split('-').first.str(), File->getSize()});
  }
  return Files;
}

} // namespace spancc
