// Walks folders, wheels and archives down to the binaries within them.

#include "Bytes.h"
#include "Collector.h"
#include "Zip.h"
#include "spancc/Support/Message.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/BinaryFormat/ELF.h"
#include "llvm/Object/Archive.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/raw_ostream.h"
#include <sys/mman.h>
#include <unistd.h>

namespace spancc {

namespace fs = llvm::sys::fs;
using llvm::object::Archive;

namespace {
enum class Format : uint8_t { Unknown, HostELF, Archive, Zip, Fat, Cubin, PTX };

/// The bytes of a file, which stay in memory only while they are being read.
struct Contents {
  StringRef Bytes;
  llvm::function_ref<void()> ReleasePages;
};

class Scanner {
public:
  Scanner(const ScanOptions &Options, llvm::function_ref<void(Inventory)> Visit)
      : VerifyBudget(Options.VerifiedBytes), Visit(Visit) {}

  /// \p IsNamed: the user named it, so that it must be a binary.
  Error scanFile(StringRef Path, bool IsNamed);
  Error scan(StringRef Name, const Contents &File, bool IsNamed);
  Error scanFolder(StringRef Path);

private:
  Error scanZip(StringRef Name, const Contents &File);
  Error scanZipMember(StringRef Name, const ZipMember &Member,
                      const Contents &Zip);
  Error collectArchive(StringRef Name, StringRef Bytes, Collector &Out);
  Error collectMember(const Archive::Child &Member, Collector &Out);

  uint64_t VerifyBudget;
  llvm::function_ref<void(Inventory)> Visit;
  bool IsInZip = false;
};
} // namespace

static Format identify(StringRef Name, StringRef Bytes) {
  if (isCubin(Bytes))
    return Format::Cubin;
  // CUDA runs only on hosts of 64 bits that are little-endian.
  if (Bytes.starts_with("\177ELF\2\1"))
    return Format::HostELF;
  if (Bytes.starts_with(llvm::object::ArchiveMagic) ||
      Bytes.starts_with(llvm::object::ThinArchiveMagic))
    return Format::Archive;
  if (isFatBinary(Bytes))
    return Format::Fat;
  if (isZip(Bytes))
    return Format::Zip;
  return Name.ends_with(".ptx") ? Format::PTX : Format::Unknown;
}

static Error inFile(StringRef Name, Error Failure) {
  if (!Failure)
    return Error::success();
  return makeError("cannot read " + quote(Name) + ": " +
                   llvm::toString(std::move(Failure)));
}

using ContentsUser = llvm::function_ref<Error(const Contents &)>;

static Error withMapping(StringRef Name, int Descriptor, uint64_t Size,
                         ContentsUser Use) {
  if (Size == 0)
    return Use({"", [] {}});
  std::error_code Status;
  fs::mapped_file_region Map(Descriptor, fs::mapped_file_region::readonly, Size,
                             /*offset=*/0, Status);
  if (Status)
    return inFile(Name, llvm::errorCodeToError(Status));
  // Map.dontNeed() calls posix_madvise, which glibc makes do nothing.
  auto Release = [&] {
    madvise(const_cast<char *>(Map.const_data()), Size, MADV_DONTNEED);
  };
  return Use({{Map.const_data(), Size}, Release});
}

static Error withFile(StringRef Path, ContentsUser Use) {
  fs::file_status Info;
  std::error_code Status = fs::status(Path, Info);
  // Opening a pipe could wait for ever.
  if (!Status && !fs::is_regular_file(Info))
    return inFile(Path, makeError("it is not a regular file"));
  int Descriptor = -1;
  if (!Status)
    Status = fs::openFileForRead(Path, Descriptor);
  if (Status)
    return inFile(Path, llvm::errorCodeToError(Status));
  llvm::scope_exit Close([&] { close(Descriptor); });
  return withMapping(Path, Descriptor, Info.getSize(), Use);
}

static Error collectFatBinaries(StringRef Bytes, StringRef Member,
                                Collector &Out) {
  return forEachFatBinary(Bytes, [&](const FatBinary &Fat) {
    ModulePlace Place;
    Place.Member = Member;
    Place.Offset = Fat.Bytes.data() - Bytes.data();
    return Out.addFatBinary(Fat, Place);
  });
}

/// Reads what is no container.
static Error collect(Format Kind, StringRef Bytes, StringRef Member,
                     Collector &Out) {
  switch (Kind) {
  case Format::HostELF:
    return collectELF(Bytes, Member, Out);
  case Format::Fat:
    return collectFatBinaries(Bytes, Member, Out);
  case Format::Cubin:
    return Out.addLoneImage(ImageKind::SASS, Bytes);
  case Format::PTX:
    return Out.addLoneImage(ImageKind::PTX, Bytes);
  default:
    return Error::success();
  }
}

Error Scanner::collectMember(const Archive::Child &Member, Collector &Out) {
  Expected<StringRef> Name = Member.getName();
  if (!Name)
    return Name.takeError();
  if (!Member.getParent()->isThin()) {
    Expected<StringRef> Bytes = Member.getBuffer();
    if (!Bytes)
      return Bytes.takeError();
    // LLVM takes the member's size on trust.
    if (!sliceAt(Member.getParent()->getData(), Member.getDataOffset(),
                 Bytes->size()))
      return makeError(quote(*Name) + " is cut short");
    if (Error Failure = collect(identify(*Name, *Bytes), *Bytes, *Name, Out))
      return makeError(quote(*Name) + ": " +
                       llvm::toString(std::move(Failure)));
    return Error::success();
  }

  if (IsInZip)
    return makeError("the members of a thin archive lie outside the wheel");
  Expected<std::string> Path = Member.getFullName();
  if (!Path)
    return Path.takeError();
  return withFile(*Path, [&](const Contents &File) {
    Collector Inner(Out.inventory(), VerifyBudget, File.ReleasePages);
    return inFile(
        *Path, collect(identify(*Name, File.Bytes), File.Bytes, *Name, Inner));
  });
}

Error Scanner::collectArchive(StringRef Name, StringRef Bytes, Collector &Out) {
  auto File = Archive::create(llvm::MemoryBufferRef(Bytes, Name));
  if (!File)
    return File.takeError();
  Error Malformed = Error::success();
  for (const Archive::Child &Member : (*File)->children(Malformed)) {
    if (Error Failure = collectMember(Member, Out))
      return llvm::joinErrors(std::move(Malformed), std::move(Failure));
    Out.releasePages();
  }
  if (Malformed)
    return Malformed;

  // Only the index shows that an archive was cut between two members.
  using llvm::support::ubig32_t;
  StringRef Index = (*File)->getSymbolTable();
  const auto *Count = structAt<ubig32_t>(Index);
  if ((*File)->kind() != Archive::K_GNU || !Count)
    return Error::success();
  const auto *Last = structAt<ubig32_t>(Index, *Count * sizeof(ubig32_t));
  if (!Last || *Last >= Bytes.size())
    return makeError("its index names a member past the end");
  return Error::success();
}

Error Scanner::scanZipMember(StringRef Name, const ZipMember &Member,
                             const Contents &Zip) {
  Format Kind = Format::Unknown;
  if (Error Failure = streamZipMember(Member, [&](StringRef Start) {
        Kind = identify(Member.Name, Start);
        return false;
      }))
    return inFile(Name, std::move(Failure));
  if (Kind == Format::Unknown || Kind == Format::Zip)
    return Error::success();
  if (Member.Size > MaxZipMemberSize)
    return inFile(Name,
                  makeError("it would decompress to " + Twine(Member.Size) +
                            " bytes, which is past the limit of 4 GiB"));

  // A file without a name holds it, so that memory stays small and nothing is
  // left behind.
  int Descriptor = -1;
  SmallString<128> TempPath;
  if (std::error_code Status =
          fs::createTemporaryFile("spancc", "", Descriptor, TempPath))
    return inFile(Name, makeError("no temporary file: " + Status.message()));
  unlink(TempPath.c_str());
  llvm::raw_fd_ostream Temp(Descriptor, /*shouldClose=*/true,
                            /*unbuffered=*/true);
  Error Failure = streamZipMember(Member, [&](StringRef Piece) {
    Temp << Piece;
    Zip.ReleasePages();
    return !Temp.has_error();
  });
  if (std::error_code Status = Temp.error()) {
    Temp.clear_error();
    Failure = llvm::joinErrors(
        std::move(Failure),
        makeError("no room in the temporary folder: " + Status.message()));
  }
  if (Failure)
    return inFile(Name, std::move(Failure));
  return withMapping(Name, Descriptor, Member.Size, [&](const Contents &File) {
    return scan(Name, File, /*IsNamed=*/false);
  });
}

Error Scanner::scanZip(StringRef Name, const Contents &File) {
  IsInZip = true;
  Error Failures = Error::success();
  Error Malformed = forEachZipMember(File.Bytes, [&](const ZipMember &Member) {
    std::string Path = (Name + "/" + Member.Name).str();
    Failures = llvm::joinErrors(std::move(Failures),
                                scanZipMember(Path, Member, File));
    File.ReleasePages();
  });
  IsInZip = false;
  return llvm::joinErrors(std::move(Failures),
                          inFile(Name, std::move(Malformed)));
}

static BinaryKind binaryKind(Format Kind) {
  switch (Kind) {
  case Format::Archive:
    return BinaryKind::Archive;
  case Format::Fat:
    return BinaryKind::FatBinary;
  case Format::Cubin:
    return BinaryKind::Cubin;
  case Format::PTX:
    return BinaryKind::PTX;
  default:
    return BinaryKind::Object;
  }
}

Error Scanner::scan(StringRef Name, const Contents &File, bool IsNamed) {
  Format Kind = identify(Name, File.Bytes);
  // Many data files are zip files too.
  if (Kind == Format::Zip && (IsNamed || Name.ends_with(".whl")))
    return scanZip(Name, File);
  if (Kind == Format::Unknown && IsNamed)
    return inFile(Name, makeError("it is not a 64-bit ELF file, an archive, a "
                                  "fat binary, a .ptx file or a wheel"));

  Inventory Result;
  Result.Path = Name;
  Result.Kind = binaryKind(Kind);
  Collector Out(Result, VerifyBudget, File.ReleasePages);
  if (Error Failure = Kind == Format::Archive
                          ? collectArchive(Name, File.Bytes, Out)
                          : collect(Kind, File.Bytes, /*Member=*/"", Out))
    return inFile(Name, std::move(Failure));
  if (IsNamed || Result.usesCUDA())
    Visit(std::move(Result));
  return Error::success();
}

Error Scanner::scanFile(StringRef Path, bool IsNamed) {
  return withFile(
      Path, [&](const Contents &File) { return scan(Path, File, IsNamed); });
}

Error Scanner::scanFolder(StringRef Path) {
  // Links to folders are not followed, as they may form a loop.
  std::set<std::pair<bool, std::string>> Files; // Links come last.
  std::error_code Status;
  for (fs::recursive_directory_iterator
           Entry(Path, Status, /*follow_symlinks=*/false),
       End;
       !Status && Entry != End; Entry.increment(Status))
    if (fs::is_regular_file(Entry->path()))
      Files.emplace(fs::is_symlink_file(Entry->path()), Entry->path());

  Error Failures = inFile(Path, llvm::errorCodeToError(Status));
  std::set<fs::UniqueID> Seen;
  for (const std::string &File : llvm::make_second_range(Files))
    if (fs::UniqueID ID; fs::getUniqueID(File, ID) || Seen.insert(ID).second)
      Failures = llvm::joinErrors(std::move(Failures),
                                  scanFile(File, /*IsNamed=*/false));
  return Failures;
}

Error scanPath(StringRef Path, const ScanOptions &Options,
               llvm::function_ref<void(Inventory)> Visit) {
  Scanner Walk(Options, Visit);
  return fs::is_directory(Path) ? Walk.scanFolder(Path)
                                : Walk.scanFile(Path, /*IsNamed=*/true);
}

Error scanBytes(StringRef Name, StringRef Bytes, const ScanOptions &Options,
                llvm::function_ref<void(Inventory)> Visit) {
  return Scanner(Options, Visit).scan(Name, {Bytes, [] {}}, /*IsNamed=*/true);
}

} // namespace spancc
