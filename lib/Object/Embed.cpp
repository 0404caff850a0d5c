#include "spancc/Object/Embed.h"
#include "FatBinaryFormat.h"
#include "spancc/Support/Message.h"
#include "llvm/ObjCopy/CommonConfig.h"
#include "llvm/ObjCopy/ELF/ELFConfig.h"
#include "llvm/ObjCopy/ELF/ELFObjcopy.h"
#include "llvm/Object/ELFObjectFile.h"

namespace spancc {

namespace ELF = llvm::ELF;
namespace objcopy = llvm::objcopy;
using llvm::object::ELF64LE;
using llvm::object::ELF64LEFile;
using llvm::object::ELF64LEObjectFile;

static objcopy::NewSectionInfo sectionWith(StringRef Name, StringRef Bytes) {
  return {Name, llvm::MemoryBuffer::getMemBuffer(
                    Bytes, Name, /*RequiresNullTerminator=*/false)};
}

/// The writable form of \p Field, which a reader has found within \p Object.
template <typename T> static T &editable(std::string &Object, const T &Field) {
  auto Offset = reinterpret_cast<const char *>(&Field) - Object.data();
  return *reinterpret_cast<T *>(&Object[Offset]);
}

/// Aligns the record, and moves the section \p Updated to \p Contents at the
/// end of the file. objcopy's own update frees a section that its symbols still
/// use.
static Error finishSections(std::string &Object, StringRef Updated,
                            StringRef Contents) {
  Object.resize(llvm::alignTo(Object.size(), fatbin::Alignment));
  size_t Offset = Object.size();
  Object += Contents;
  Expected<ELF64LEFile> File = ELF64LEFile::create(Object);
  if (!File)
    return File.takeError();
  // objcopy has just written these tables.
  ArrayRef<ELF64LE::Shdr> Sections = llvm::cantFail(File->sections());
  const ELF64LE::Shdr *Symbols = llvm::find_if(
      Sections, [](const auto &S) { return S.sh_type == ELF::SHT_SYMTAB; });

  for (const auto &[Index, Section] : llvm::enumerate(Sections)) {
    StringRef Name = llvm::cantFail(File->getSectionName(Section));
    if (Name == RecordSection) {
      editable(Object, Section).sh_flags = ELF::SHF_ALLOC;
      editable(Object, Section).sh_addralign = 4;
    }
    if (Name != Updated)
      continue;
    editable(Object, Section).sh_offset = Offset;
    editable(Object, Section).sh_size = Contents.size();
    editable(Object, Section).sh_flags |= ELF::SHF_ALLOC;
    editable(Object, Section).sh_addralign =
        std::max<uint64_t>(Section.sh_addralign, fatbin::Alignment);
    if (Symbols == Sections.end())
      continue;
    for (const ELF64LE::Sym &Symbol : llvm::cantFail(File->symbols(Symbols)))
      if (Symbol.st_shndx == Index && Symbol.getType() == ELF::STT_OBJECT)
        editable(Object, Symbol).st_size = Section.sh_size;
  }
  return Error::success();
}

static Expected<std::string> rewrite(StringRef Object, StringRef Section,
                                     StringRef Contents, const Record &R) {
  Expected<ELF64LEObjectFile> In =
      ELF64LEObjectFile::create(llvm::MemoryBufferRef(Object, R.Source));
  if (!In)
    return In.takeError();

  std::string Note = writeRecordNote(R);
  objcopy::CommonConfig Config;
  Config.InputFilename = R.Source;
  Config.AddSection.push_back(sectionWith(RecordSection, Note));
  // A source with no kernel and no device variable has no placeholder.
  bool HasPlaceholder = llvm::any_of(In->sections(), [&](const auto &S) {
    return llvm::expectedToOptional(S.getName()) == Section;
  });
  if (!HasPlaceholder)
    Config.AddSection.push_back(sectionWith(Section, ""));

  std::string Result;
  llvm::raw_string_ostream Out(Result);
  if (Error Failure = objcopy::elf::executeObjcopyOnBinary(
          Config, objcopy::ELFConfig(), *In, Out))
    return Failure;
  if (Error Failure = finishSections(Result, Section, Contents))
    return Failure;
  return Result;
}

Expected<std::string> embedFatBinary(StringRef HostObject, StringRef Section,
                                     StringRef FatBinary, const Record &R) {
  Expected<std::string> Result = rewrite(HostObject, Section, FatBinary, R);
  if (!Result)
    return makeError("cannot complete the object of " + quote(R.Source) + ": " +
                     llvm::toString(Result.takeError()));
  return Result;
}

} // namespace spancc
