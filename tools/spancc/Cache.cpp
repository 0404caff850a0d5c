// spancc cache: shows or clears the cache.

#include "spancc/Toolkit/Cache.h"
#include "Arguments.h"
#include "Subcommands.h"
#include "spancc/Support/File.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"
#include <map>

namespace spancc {

static constexpr llvm::StringLiteral Usage =
    R"usage(usage: spancc cache [--stats | --json | --clear]

Shows what the cache holds, or clears it.

  --stats  print its folder, and the entries and size of each kind (default)
  --json   print the same as JSON
  --clear  remove every entry; builds that are running are not disturbed

SPANCC_CACHE_DIR moves the cache, and SPANCC_CACHE_SIZE caps it (default 5G).
)usage";

namespace {
struct Total {
  uint64_t Entries = 0;
  uint64_t Bytes = 0;
};
} // namespace

static double megabytes(uint64_t Bytes) {
  return static_cast<double>(Bytes) / (1 << 20);
}

static std::string describe(StringRef Folder, uint64_t Capacity, bool AsJSON) {
  Total All;
  std::map<std::string, Total> Kinds;
  for (const CacheFile &File : listCache(Folder)) {
    if (File.Size == 0) // A lock.
      continue;
    for (Total *Sum : {&All, &Kinds[File.Kind]}) {
      ++Sum->Entries;
      Sum->Bytes += File.Size;
    }
  }
  if (AsJSON) {
    llvm::json::Object ByKind;
    for (const auto &[Kind, Sum] : Kinds)
      ByKind[Kind] =
          llvm::json::Object{{"entries", Sum.Entries}, {"bytes", Sum.Bytes}};
    return llvm::formatv("{0:2}\n", llvm::json::Value(llvm::json::Object{
                                        {"folder", Folder},
                                        {"capacity", Capacity},
                                        {"entries", All.Entries},
                                        {"bytes", All.Bytes},
                                        {"kinds", std::move(ByKind)}}));
  }
  std::string Text =
      llvm::formatv("{0} entries, {1:f1} of {2:f1} MiB, in {3}\n", All.Entries,
                    megabytes(All.Bytes), megabytes(Capacity), quote(Folder));
  for (const auto &[Kind, Sum] : Kinds)
    Text += llvm::formatv("  {0,-8} {1,6} {2,10:f1} MiB\n", Kind, Sum.Entries,
                          megabytes(Sum.Bytes));
  return Text;
}

static Error clear(StringRef Folder) {
  for (const CacheFile &File : listCache(Folder))
    if (std::error_code Cause = llvm::sys::fs::remove(File.Path))
      return makeError("cannot remove " + quote(File.Path) + ": " +
                       Cause.message());
  return Error::success();
}

static Error run(Arguments Args) {
  if (!Args.empty() && Args.takeHelp())
    return writeFile("-", Usage);
  StringRef Word = Args.empty() ? "stats" : Args.take();
  StringRef Action = Word.ltrim('-');
  if (!llvm::is_contained({"stats", "json", "clear"}, Action))
    return makeError("unknown option " + quote(Word) +
                     "; see 'spancc cache --help'");
  if (!Args.empty())
    return makeError("give only one of " + quote(Word) + " and " +
                     quote(Args.take()));
  Expected<std::string> Folder = cacheFolder();
  if (!Folder)
    return Folder.takeError();
  if (Action == "clear")
    return clear(*Folder);
  Expected<uint64_t> Capacity = cacheCapacity();
  if (!Capacity)
    return Capacity.takeError();
  return writeFile("-", describe(*Folder, *Capacity, Action == "json"));
}

int cacheMain(ArrayRef<const char *> Args) {
  return exitStatus(run(Arguments(Args)));
}

} // namespace spancc
