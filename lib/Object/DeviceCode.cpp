#include "spancc/Object/DeviceCode.h"
#include "Bytes.h"
#include "spancc/Support/Message.h"
#include "spancc/Target/ArchTable.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Object/ELF.h"

namespace spancc {

namespace ELF = llvm::ELF;
using llvm::object::ELF64LE;
using llvm::object::ELF64LEFile;

namespace {
/// The section .note.nv.cuinfo.
struct CudaInfoNote {
  llvm::support::ulittle32_t OwnerSize, DescriptionSize, Type;
  char Owner[12];
  llvm::support::ulittle16_t Version, VirtualArch, Toolkit;
};
} // namespace

/// In .nv.compat: the attribute of one byte that marks an 'a' target, set.
static constexpr llvm::StringLiteral ArchSpecificAttribute = "\x02\x09\x01";

static llvm::VersionTuple toolkitFromNumber(unsigned Number) {
  return llvm::VersionTuple(Number / 10, Number % 10);
}

bool isCubin(StringRef Bytes) {
  const auto *Machine = structAt<llvm::support::ulittle16_t>(
      Bytes, offsetof(ELF::Elf64_Ehdr, e_machine));
  return Bytes.starts_with(ELF::ElfMagic) && Machine &&
         *Machine == ELF::EM_CUDA;
}

static void readHeader(const ELF64LE::Ehdr &Header, DeviceCode &Cubin) {
  Cubin.ABIVersion = Header.e_ident[ELF::EI_ABIVERSION];
  uint32_t Flags = Header.e_flags;
  bool IsOldABI = Cubin.ABIVersion <= ELF::ELFABIVERSION_CUDA_V1;
  Cubin.Code.Number =
      IsOldABI ? Flags & ELF::EF_CUDA_SM
               : (Flags & ELF::EF_CUDA_SM_MASK) >> ELF::EF_CUDA_SM_OFFSET;
  if (Flags &
      (IsOldABI ? ELF::EF_CUDA_ACCELERATORS_V1 : ELF::EF_CUDA_ACCELERATORS))
    Cubin.Code.Scope = ArchScope::Specific;
  if (Header.e_version != ELF::EV_CURRENT)
    Cubin.Toolkit = toolkitFromNumber(Header.e_version);
}

static void readSection(StringRef Name, StringRef Contents, DeviceCode &Cubin) {
  if (Name.consume_front(".text.")) {
    Cubin.IsEmpty = false;
    if (Cubin.FirstKernel.empty())
      Cubin.FirstKernel = Name;
  } else if (Name.starts_with(".nv.global") || Name == ".nv.constant3") {
    Cubin.IsEmpty = false;
  } else if (Name == ".nv.compat") {
    Cubin.Compatibility = Contents;
    if (Contents.starts_with(ArchSpecificAttribute))
      Cubin.Code.Scope = ArchScope::Specific;
  } else if (Name == ".note.nv.cuinfo") {
    if (const auto *Note = structAt<CudaInfoNote>(Contents))
      Cubin.Toolkit = toolkitFromNumber(Note->Toolkit);
  } else if (Name == ".note.nv.tkinfo") {
    // Only the recorded command line of ptxas shows a family target.
    Arch Family = {Cubin.Code.Number, ArchScope::Family};
    if (Contents.contains("-arch " + Family.realName()))
      Cubin.Code = Family;
  }
}

Expected<DeviceCode> readCubin(StringRef Bytes) {
  if (!isCubin(Bytes) || Bytes[ELF::EI_CLASS] != ELF::ELFCLASS64)
    return makeError("not a 64-bit cubin");
  Expected<ELF64LEFile> File = ELF64LEFile::create(Bytes);
  if (!File)
    return File.takeError();
  DeviceCode Cubin;
  readHeader(File->getHeader(), Cubin);

  auto Sections = File->sections();
  if (!Sections)
    return Sections.takeError();
  if (auto Segments = File->program_headers(); !Segments)
    return Segments.takeError();
  Expected<StringRef> Names = File->getSectionStringTable(*Sections);
  if (!Names)
    return Names.takeError();
  for (const ELF64LE::Shdr &Section : *Sections) {
    Expected<StringRef> Name = File->getSectionName(Section, *Names);
    if (!Name)
      return Name.takeError();
    // NVIDIA's own section types may have a size and no contents.
    readSection(*Name,
                sliceAt(Bytes, Section.sh_offset, Section.sh_size).value_or(""),
                Cubin);
  }
  return Cubin;
}

static void readDirective(StringRef Line, DeviceCode &PTX) {
  if (Line.consume_front(".version")) {
    llvm::VersionTuple Version;
    if (!Version.tryParse(llvm::getToken(Line).first))
      PTX.PTXVersion = ptxVersionNumber(Version);
  } else if (Line.consume_front(".target")) {
    Line = Line.ltrim();
    if (Line.consume_front("sm_") && !Line.consumeInteger(10, PTX.Code.Number))
      PTX.Code.Scope = Line.starts_with("a")   ? ArchScope::Specific
                       : Line.starts_with("f") ? ArchScope::Family
                                               : ArchScope::Portable;
  } else if (StringRef Name = Line.split(".entry ").second; !Name.empty()) {
    PTX.FirstKernel = llvm::getToken(Name, " (").first;
    PTX.IsEmpty = false;
  } else if (Line.contains(".func") || Line.contains(".global") ||
             Line.contains(".const")) {
    PTX.IsEmpty = false;
  }
}

Expected<DeviceCode> readPTX(StringRef Text) {
  DeviceCode PTX;
  for (StringRef Line : llvm::split(Text, '\n')) {
    if (Line = Line.trim(); Line.starts_with("."))
      readDirective(Line, PTX);
    if (!PTX.FirstKernel.empty())
      break;
  }
  if (!PTX.PTXVersion || !PTX.Code.Number)
    return makeError("the PTX lacks its .version or its .target");
  return PTX;
}

} // namespace spancc
