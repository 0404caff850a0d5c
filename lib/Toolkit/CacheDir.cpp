#include "spancc/Toolkit/CacheDir.h"
#include "Files.h"
#include "spancc/Support/Message.h"
#include "spancc/Support/Process.h"
#include <unistd.h>

namespace spancc {

static Error cannotUse(StringRef Folder, const Twine &Cause) {
  return makeError("cannot keep a cache in " + quote(Folder) + ": " + Cause +
                   "; set SPANCC_CACHE_DIR to a folder of your own");
}

/// Whether another user could replace what \p Folder holds. A sticky folder,
/// such as /tmp, keeps them from it.
static bool othersCanReplaceEntries(const fs::file_status &Folder) {
  fs::perms Mode = Folder.permissions();
  return (Folder.getUser() != geteuid() && Folder.getUser() != 0) ||
         ((Mode & fs::others_write) && !(Mode & fs::sticky_bit));
}

static Expected<std::string> makePrivate(StringRef Base, StringRef Name) {
  std::string Folder = joinPath(Base, Name);
  fs::file_status Outer, Inner;
  std::error_code Status =
      fs::create_directories(Folder, /*IgnoreExisting=*/true, fs::owner_all);
  if (Status || (Status = fs::status(Base, Outer)) ||
      (Status = fs::status(Folder, Inner)))
    return cannotUse(Base, Status.message());
  if (!fs::is_directory(Inner))
    return cannotUse(Folder, "it is not a folder");
  // What the cache holds is compiled into programs, or run.
  if (othersCanReplaceEntries(Outer))
    return cannotUse(Base, "other users can write to it");
  if (Inner.getUser() != geteuid() ||
      (Inner.permissions() & (fs::group_write | fs::others_write)))
    return cannotUse(Folder, "other users can write to it");
  return realPath(Folder);
}

Expected<std::string> cacheDir(StringRef Name) {
  SmallString<256> Base;
  if (std::optional<std::string> Chosen = getVariable("SPANCC_CACHE_DIR")) {
    fs::expand_tilde(*Chosen, Base);
    return makePrivate(Base, Name);
  }
  if (llvm::sys::path::cache_directory(Base) &&
      llvm::sys::path::is_absolute(Base)) {
    std::optional<std::string> Folder =
        llvm::expectedToOptional(makePrivate(joinPath(Base, "spancc"), Name));
    if (Folder && fs::can_write(*Folder))
      return *Folder;
  }
  // Containers and build farms often have no home folder that can be written.
  llvm::sys::path::system_temp_directory(/*erasedOnReboot=*/true, Base);
  return makePrivate(joinPath(Base, "spancc-" + Twine(geteuid())), Name);
}

} // namespace spancc
