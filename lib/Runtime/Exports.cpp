// Learns a library's functions from the toolkit: their names from the shared
// object, and what they return from its headers.

#include "StubLibrary.h"
#include "spancc/Support/File.h"
#include "spancc/Support/Message.h"
#include "clang/Basic/LangOptions.h"
#include "clang/Lex/Lexer.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Object/ELF.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace spancc {

namespace ELF = llvm::ELF;
namespace fs = llvm::sys::fs;
namespace tok = clang::tok;
using llvm::object::ELF64LE;
using llvm::object::ELF64LEFile;

static bool belongsTo(const LibraryInfo &Info, StringRef Function) {
  // LazyRegistration.c has these.
  if (Function.starts_with("__cudaRegister") ||
      Function == "__cudaUnregisterFatBinary" || Function == "__cudaInitModule")
    return false;
  return Function.ltrim('_').starts_with(Info.Prefix) &&
         llvm::all_of(Function,
                      [](char C) { return llvm::isAlnum(C) || C == '_'; });
}

static Error readExports(StringRef Bytes, StubLibrary &Library) {
  Expected<ELF64LEFile> File = ELF64LEFile::create(Bytes);
  if (!File)
    return File.takeError();
  ArrayRef<ELF64LE::Shdr> Sections;
  if (Error Failure = File->sections().moveInto(Sections))
    return Failure;
  const ELF64LE::Shdr *Table = llvm::find_if(
      Sections, [](const auto &S) { return S.sh_type == ELF::SHT_DYNSYM; });
  if (Table == Sections.end())
    return makeError("it exports nothing");

  StringRef Names;
  ArrayRef<ELF64LE::Sym> Symbols;
  ArrayRef<ELF64LE::Dyn> Entries;
  if (Error Failure = File->getStringTableForSymtab(*Table).moveInto(Names))
    return Failure;
  if (Error Failure = File->symbols(Table).moveInto(Symbols))
    return Failure;
  if (Error Failure = File->dynamicEntries().moveInto(Entries))
    return Failure;

  auto NameAt = [&](uint64_t At) { return Names.substr(At).split('\0').first; };
  for (const ELF64LE::Sym &Symbol : Symbols)
    if (Symbol.isDefined() && Symbol.getType() == ELF::STT_FUNC &&
        belongsTo(*Library.Info, NameAt(Symbol.st_name)))
      Library.Functions.emplace(NameAt(Symbol.st_name), Fallback::Status);
  for (const ELF64LE::Dyn &Entry : Entries) {
    if (Entry.d_tag == ELF::DT_SONAME)
      Library.Soname = NameAt(Entry.getVal());
    if (Entry.d_tag != ELF::DT_NEEDED)
      continue;
    StringRef Needed = NameAt(Entry.getVal());
    if (Needed.starts_with("libcu") || Needed.starts_with("libnv"))
      Library.Needs.push_back(Needed.str());
  }
  // With names such as libnvJitLink's last, this puts each before its users.
  llvm::sort(Library.Needs, [](StringRef A, StringRef B) {
    return std::pair(!A.starts_with("libnv"), !A.contains("Lt")) <
           std::pair(!B.starts_with("libnv"), !B.contains("Lt"));
  });
  return Library.Soname.empty() ? makeError("it has no soname")
                                : Error::success();
}

/// Visits the tokens of a header that is not preprocessed, since every branch
/// of it counts.
static void forEachToken(
    StringRef Text,
    llvm::function_ref<void(const clang::Token &, bool InDirective)> Visit) {
  clang::LangOptions Language;
  Language.LineComment = true;
  clang::Lexer Lexer(clang::SourceLocation(), Language, Text.begin(),
                     Text.begin(), Text.end());
  bool InDirective = false;
  for (clang::Token Token; !Lexer.LexFromRawLexer(Token);) {
    if (Token.isAtStartOfLine())
      InDirective = Token.is(tok::hash);
    Visit(Token, InDirective);
  }
}

/// Finds the functions that return something else than the status.
static void readReturnTypes(StringRef Header, StubLibrary &Library) {
  SmallVector<StringRef> Words; // Of the declaration so far.
  bool InParameters = false;
  forEachToken(Header, [&](const clang::Token &Token, bool InDirective) {
    if (InDirective)
      return;
    if (Token.isOneOf(tok::semi, tok::l_brace, tok::r_brace)) {
      Words.clear();
      InParameters = false;
    } else if (Token.is(tok::raw_identifier)) {
      Words.push_back(Token.getRawIdentifier());
    } else if (Token.is(tok::equal)) {
      InParameters = true; // What follows is an expression.
    }
    if (InParameters || Token.isNot(tok::l_paren) || Words.size() < 2)
      return;
    auto Function = Library.Functions.find(Words.back());
    if (Function == Library.Functions.end())
      return;
    InParameters = true;
    if (!llvm::is_contained(Words, Library.Info->StatusType) &&
        !llvm::is_contained(Words, "return"))
      Function->second =
          llvm::is_contained(Words, "char") ? Fallback::Text : Fallback::Zero;
  });
}

/// Wheels have no libcuda to read, but cuda.h names all that it exports, some
/// only in macros and without the suffix for the per-thread stream.
static void readDriverNames(StringRef Header, StubLibrary &Library) {
  forEachToken(Header, [&](const clang::Token &Token, bool) {
    if (Token.isNot(tok::raw_identifier))
      return;
    StringRef Name = Token.getRawIdentifier();
    if (Name.size() > 2 && Name.starts_with("cu") && llvm::isUpper(Name[2]))
      for (StringRef Suffix : {"", "_ptds", "_ptsz"})
        Library.Functions.emplace((Name + Suffix).str(), Fallback::Status);
  });
}

/// The results that programs read before they look at the status, or that come
/// with none.
static std::optional<Fallback> specialFallback(StringRef Function) {
  return llvm::StringSwitch<std::optional<Fallback>>(Function)
      .Cases({"cudaGetDeviceCount", "cuDeviceGetCount", "cudaDriverGetVersion",
              "cuDriverGetVersion", "cudaRuntimeGetVersion"},
             Fallback::Count)
      .Cases({"cuGetErrorName", "cuGetErrorString"}, Fallback::OutText)
      .Case("cudaCreateChannelDesc", Fallback::Channel)
      .Default(std::nullopt);
}

/// The first of \p Folders with the library under any version, as in a wheel.
static std::optional<std::string> findLibrary(ArrayRef<std::string> Folders,
                                              StringRef Name) {
  std::string Stem = ("lib" + Name + ".so").str();
  for (const std::string &Folder : Folders) {
    std::optional<std::string> Shortest;
    std::error_code Status;
    for (fs::directory_iterator Entry(Folder, Status), End;
         !Status && Entry != End; Entry.increment(Status))
      if (llvm::sys::path::filename(Entry->path()).starts_with(Stem) &&
          (!Shortest || Entry->path() < *Shortest))
        Shortest = Entry->path();
    if (Shortest)
      return Shortest;
  }
  return std::nullopt;
}

static std::vector<std::unique_ptr<llvm::MemoryBuffer>>
readHeaders(const LibraryInfo &Info, ArrayRef<std::string> Folders) {
  std::vector<std::unique_ptr<llvm::MemoryBuffer>> Headers;
  for (StringRef Name : llvm::split(Info.Headers, ' ')) {
    for (const std::string &Folder : Folders) {
      if (auto Header = llvm::MemoryBuffer::getFile(joinPath(Folder, Name))) {
        Headers.push_back(std::move(*Header));
        break;
      }
    }
  }
  return Headers;
}

Expected<std::optional<StubLibrary>> describeLibrary(const LibraryInfo &Info,
                                                     const LazyToolkit &Kit) {
  StubLibrary Library;
  Library.Info = &Info;
  auto Headers = readHeaders(Info, Kit.IncludeDirs);
  if (auto Path = findLibrary(Kit.LibraryDirs, Info.Name)) {
    auto File = llvm::MemoryBuffer::getFile(*Path, /*IsText=*/false,
                                            /*RequiresNullTerminator=*/false);
    if (Error Failure = File ? readExports((*File)->getBuffer(), Library)
                             : llvm::errorCodeToError(File.getError()))
      return makeError("cannot make a lazy stand-in for " + quote(*Path) +
                       ": " + llvm::toString(std::move(Failure)));
  } else if (Info.Name == "cuda" && !Headers.empty()) {
    Library.Soname = "libcuda.so.1";
    for (const auto &Header : Headers)
      readDriverNames(Header->getBuffer(), Library);
  } else {
    return std::nullopt;
  }

  for (const auto &Header : Headers)
    readReturnTypes(Header->getBuffer(), Library);
  for (auto &[Name, Result] : Library.Functions)
    Result = specialFallback(Name).value_or(Result);
  return Library;
}

} // namespace spancc
