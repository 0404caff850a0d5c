#include "spancc/Toolkit/Root.h"
#include "Places.h"
#include "spancc/Support/Message.h"
#include "spancc/Toolkit/CacheDir.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"
#include <map>

namespace spancc {

/// From a path in a root to what it points at.
using LinkMap = std::map<std::string, std::string>;

/// Where two folders hold one name, the first wins, as on a search path.
static void mergeFolders(LinkMap &Links, StringRef Into,
                         ArrayRef<std::string> Folders) {
  for (const std::string &Folder : Folders)
    // It is in its parent, which is merged too.
    if (filename(Folder) != "cccl")
      for (const std::string &Entry : listFolder(Folder))
        if (filename(Entry) != "__init__.py" &&
            filename(Entry) != "__pycache__")
          Links.try_emplace(joinPath(Into, filename(Entry)), Entry);
}

static LinkMap planLinks(const Toolkit &Kit) {
  LinkMap Links = {{OriginLink.str(), Kit.Home}};
  mergeFolders(Links, "include", Kit.IncludeDirs);
  mergeFolders(Links, "lib64", Kit.LibraryDirs);
  // Wheels cannot hold links, so they lack the names that -l looks for.
  for (const auto &[Name, Target] : LinkMap(Links))
    if (size_t Suffix = Name.find(".so."); Suffix != std::string::npos)
      Links.try_emplace(Name.substr(0, Suffix) + ".so", Target);

  for (StringRef Name : {"bin2c", "crt", "cu++filt", "cuobjdump", "fatbinary",
                         "nvdisasm", "nvlink", "nvprune", "ptxas"})
    if (std::optional<std::string> Program = findIn(Kit.ProgramDirs, Name))
      Links[joinPath("bin", Name)] = *Program;

  // Numba and JAX take libdevice and libnvvm from a root.
  Links["nvvm/libdevice/libdevice.10.bc"] = Kit.Libdevice;
  StringRef NVVM = parent_path(parent_path(Kit.Libdevice));
  for (StringRef Name : {"include", "lib64"})
    if (filename(NVVM) == "nvvm" && holds(NVVM, Name))
      Links[joinPath("nvvm", Name)] = joinPath(NVVM, Name);
  return Links;
}

static Error cannotCreate(StringRef Path, std::error_code Status) {
  return makeError("cannot create " + quote(Path) + ": " + Status.message());
}

/// It leaves alone what is already there.
static Error createLinks(StringRef Root, const LinkMap &Links) {
  for (const auto &[Name, Target] : Links) {
    std::string Path = joinPath(Root, Name);
    std::error_code Status = fs::create_directories(
        parent_path(Path), /*IgnoreExisting=*/true, fs::all_all);
    if (!Status)
      Status = fs::create_link(Target, Path);
    if (Status && Status != std::errc::file_exists)
      return cannotCreate(Path, Status);
  }
  return Error::success();
}

/// Every isolated pip build leaves a root whose wheels are gone.
static void removeDeadRoots(StringRef Folder) {
  for (const std::string &Root : listFolder(Folder, "cuda-"))
    if (!holds(Root, "include/cuda.h") || !holds(Root, "bin/nvcc"))
      std::ignore = fs::remove_directories(Root);
}

/// A root is named for its contents, so it never changes. It is filled apart
/// and then renamed, so no build sees half of one.
static Expected<std::string> cachedRoot(const Toolkit &Kit, StringRef Variant,
                                        LibraryWriter WriteLibraries) {
  Expected<std::string> Folder = cacheDir("roots");
  if (!Folder)
    return Folder.takeError();
  LinkMap Links = planLinks(Kit);
  Links["bin/nvcc"] = Links["bin/spancc"] = executablePath();
  std::string Contents = Variant.str();
  for (const auto &[Name, Target] : Links)
    Contents += '\0' + Name + '\0' + Target;
  std::string Root =
      joinPath(*Folder, "cuda-" + Kit.release() + "-" +
                            llvm::utohexstr(llvm::xxh3_64bits(Contents),
                                            /*LowerCase=*/true));
  if (fs::exists(Root))
    return Root;

  removeDeadRoots(*Folder);
  SmallString<256> Partial;
  if (std::error_code Status =
          fs::createUniqueDirectory(joinPath(*Folder, "partial"), Partial))
    return cannotCreate(Root, Status);
  llvm::scope_exit Cleanup(
      [&] { std::ignore = fs::remove_directories(Partial); });
  if (WriteLibraries) {
    std::string Libraries = joinPath(Partial, "lib64");
    if (std::error_code Status = fs::create_directory(Libraries))
      return cannotCreate(Libraries, Status);
    if (Error Failure = WriteLibraries(Libraries))
      return Failure;
  }
  if (Error Failure = createLinks(Partial, Links))
    return Failure;
  // Another process may have won the race, with the same contents.
  if (std::error_code Status = fs::rename(Partial, Root);
      Status && !fs::exists(Root))
    return cannotCreate(Root, Status);
  return Root;
}

static bool isRootOf(StringRef Root, const Toolkit &Kit) {
  return fs::equivalent(joinPath(Root, "bin/nvcc"), executablePath()) &&
         haveSameHeaders(joinPath(Root, "include"), Kit.IncludeDirs.front());
}

Expected<std::string> toolkitRoot(const Toolkit &Kit) {
  for (const std::string &Root : {Kit.Home, installPrefix()})
    if (isRootOf(Root, Kit))
      return Root;
  return cachedRoot(Kit, "", nullptr);
}

Expected<std::string> toolkitRootWith(const Toolkit &Kit, StringRef Variant,
                                      LibraryWriter WriteLibraries) {
  return cachedRoot(Kit, Variant, WriteLibraries);
}

Expected<std::vector<std::string>> linkDirs(const Toolkit &Kit) {
  std::vector<std::string> Folders = Kit.LibraryDirs;
  if (!findIn(Folders, "libcudart.so")) {
    Expected<std::string> Root = toolkitRoot(Kit);
    if (!Root)
      return Root.takeError();
    Folders = {joinPath(*Root, "lib64")};
  }
  if (std::optional<std::string> Stubs = findIn(Folders, "stubs"))
    Folders.push_back(*Stubs);
  return Folders;
}

/// In a prefix such as /usr/local, an nvcc or CUDA's headers would change other
/// people's builds.
static bool isSharedPrefix(StringRef Root) {
  auto IsForeign = [](StringRef Program) {
    return filename(Program) != "spancc" &&
           !fs::equivalent(Program, executablePath());
  };
  return holds(Root, "include") ||
         llvm::any_of(listFolder(joinPath(Root, "bin")), IsForeign);
}

static void removeDeadLinks(StringRef Root) {
  for (StringRef Name :
       {".", "bin", "include", "lib64", "nvvm", "nvvm/libdevice"})
    for (const std::string &Entry : listFolder(joinPath(Root, Name)))
      if (fs::is_symlink_file(Entry) && !fs::exists(Entry))
        std::ignore = fs::remove(Entry);
}

Error linkInstalledRoot() {
  std::string Root = installPrefix();
  if (holds(Root, OriginLink) && holds(Root, "include/cuda.h"))
    return Error::success();
  if (fs::is_symlink_file(joinPath(Root, OriginLink)))
    removeDeadLinks(Root);
  else if (isSharedPrefix(Root))
    return makeError(quote(Root) + " holds other programs' files; "
                                   "'spancc env --root' prints a root");
  if (Error Failure = createLinks(Root, {{"bin/nvcc", "spancc"}}))
    return Failure;
  Expected<Toolkit> Kit = findToolkit();
  if (!Kit)
    return Kit.takeError();
  return createLinks(Root, planLinks(*Kit));
}

} // namespace spancc
