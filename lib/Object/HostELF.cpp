// Finds the fat binaries, records and CUDA libraries of a host ELF file.

#include "Bytes.h"
#include "Collector.h"
#include "FatBinaryFormat.h"
#include "spancc/Support/Message.h"
#include "llvm/Object/ELF.h"

namespace spancc {

namespace ELF = llvm::ELF;
using llvm::object::ELF64LE;
using llvm::object::ELF64LEFile;

/// How the names of NVIDIA's libraries start, after "lib".
static constexpr StringRef CUDALibraries[] = {
    "cublas",   "cuda.",   "cudart",    "cudnn",    "cudss",    "cufft",
    "cufile",   "cupti",   "curand",    "cusolver", "cusparse", "cutensor",
    "nccl",     "npp",     "nvJitLink", "nvTools",  "nvblas",   "nvcuvid",
    "nvfatbin", "nvidia-", "nvinfer",   "nvjpeg",   "nvrtc",    "nvshmem",
    "nvtx",     "nvvm"};

static constexpr llvm::StringLiteral CodeSection = ".nv_fatbin";
static constexpr llvm::StringLiteral RelocatableSection = "__nv_relfatbin";
static constexpr llvm::StringLiteral WrapperSection = ".nvFatBinSegment";

namespace {
class HostReader {
public:
  HostReader(const ELF64LEFile &File, StringRef Bytes, StringRef Member,
             Collector &Out)
      : File(File), Bytes(Bytes), Member(Member), Out(Out) {}

  Error read();

private:
  bool isLinked() const { return File.getHeader().e_type != ELF::ET_REL; }
  Error indexSections();
  const ELF64LE::Shdr *sectionOfType(uint32_t Type) const;
  Error readDynamic();
  Error findDeviceLinked();
  Error findSources(const ELF64LE::Shdr &Section);
  Error readFatBinaries(const ELF64LE::Shdr &Section, bool IsRelocatable);
  Error readSegments();
  template <typename Header> Error readNotes(const Header &Place);

  const ELF64LEFile &File;
  StringRef Bytes;
  StringRef Member;
  Collector &Out;
  ArrayRef<ELF64LE::Shdr> Sections;
  ArrayRef<ELF64LE::Phdr> Segments;
  /// The sections that matter here, each checked to lie within the file.
  std::multimap<StringRef, const ELF64LE::Shdr *> Named;
  std::set<uint64_t> DeviceLinked;       ///< By address.
  std::map<uint64_t, StringRef> Sources; ///< By address.
};
} // namespace

Error HostReader::indexSections() {
  if (Error Failure = File.sections().moveInto(Sections))
    return Failure;
  if (Error Failure = File.program_headers().moveInto(Segments))
    return Failure;
  if (!isLinked() && Sections.empty())
    return makeError("the object has no sections");
  Expected<StringRef> Names = File.getSectionStringTable(Sections);
  if (!Names)
    return Names.takeError();

  uint64_t Total = 0;
  for (const ELF64LE::Shdr &Section : Sections) {
    Expected<StringRef> Name = File.getSectionName(Section, *Names);
    if (!Name)
      return Name.takeError();
    if (Section.sh_type == ELF::SHT_NOBITS ||
        !llvm::is_contained(
            {CodeSection, RelocatableSection, WrapperSection, RecordSection},
            *Name))
      continue;
    // Sections that overlap would have the same bytes read without end.
    Total += Section.sh_size;
    if (!sliceAt(Bytes, Section.sh_offset, Section.sh_size) ||
        Total > Bytes.size())
      return makeError("the section " + *Name + " runs past the end");
    Named.emplace(*Name, &Section);
  }
  return Error::success();
}

const ELF64LE::Shdr *HostReader::sectionOfType(uint32_t Type) const {
  const ELF64LE::Shdr *Found = llvm::find_if(
      Sections, [&](const ELF64LE::Shdr &S) { return S.sh_type == Type; });
  return Found == Sections.end() ? nullptr : Found;
}

static bool isCUDALibrary(StringRef Name) {
  return Name.consume_front("lib") &&
         llvm::any_of(CUDALibraries,
                      [&](StringRef Start) { return Name.starts_with(Start); });
}

Error HostReader::readDynamic() {
  Inventory &Result = Out.inventory();
  bool IsShared = File.getHeader().e_type == ELF::ET_DYN;
  Result.Kind = IsShared ? BinaryKind::SharedLibrary : BinaryKind::Executable;
  const ELF64LE::Phdr *Dynamic = llvm::find_if(
      Segments, [](const auto &P) { return P.p_type == ELF::PT_DYNAMIC; });
  // A file of debug information alone keeps the segment without its contents.
  if (Dynamic == Segments.end() || Dynamic->p_filesz == 0 ||
      (!Sections.empty() && !sectionOfType(ELF::SHT_DYNAMIC)))
    return Error::success();

  auto Entries = File.dynamicEntries();
  if (!Entries)
    return Entries.takeError();
  StringRef Strings;
  for (const ELF64LE::Dyn &Entry : *Entries) {
    if (Entry.d_tag == ELF::DT_FLAGS_1 && (Entry.getVal() & ELF::DF_1_PIE))
      Result.Kind = BinaryKind::Executable;
    if (Entry.d_tag != ELF::DT_STRTAB)
      continue;
    Expected<const uint8_t *> Start = File.toMappedAddr(Entry.getPtr());
    if (!Start)
      return Start.takeError();
    Strings = Bytes.substr(*Start - Bytes.bytes_begin());
  }
  for (const ELF64LE::Dyn &Entry : *Entries) {
    if (Entry.d_tag != ELF::DT_NEEDED)
      continue;
    StringRef Name = Strings.substr(Entry.getVal(), NAME_MAX).split('\0').first;
    if (isCUDALibrary(Name))
      Result.Libraries.push_back(Name.str());
  }
  return Error::success();
}

/// Only its wrapper tells that a fat binary comes from a device link.
Error HostReader::findDeviceLinked() {
  auto Found = Named.find(WrapperSection);
  if (Found == Named.end() || !Named.contains(RelocatableSection))
    return Error::success();
  const ELF64LE::Shdr &Section = *Found->second;
  StringRef Wrappers = Bytes.substr(Section.sh_offset, Section.sh_size);

  std::set<uint64_t> Pointers;
  for (uint64_t At = 0; const auto *W = structAt<fatbin::Wrapper>(Wrappers, At);
       At += fatbin::Alignment) {
    if (W->Magic != fatbin::WrapperMagic ||
        W->Version != fatbin::WrapperOfDeviceLink)
      continue;
    DeviceLinked.insert(W->Data);
    Pointers.insert(Section.sh_addr + At + offsetof(fatbin::Wrapper, Data));
  }

  // lld leaves a pointer zero, and its value in the relocation.
  const ELF64LE::Shdr *Table = sectionOfType(ELF::SHT_RELA);
  if (!DeviceLinked.contains(0) || !Table)
    return Error::success();
  auto Relocations = File.relas(*Table);
  if (!Relocations)
    return Relocations.takeError();
  for (const ELF64LE::Rela &Relocation : *Relocations)
    if (Pointers.contains(Relocation.r_offset))
      DeviceLinked.insert(Relocation.r_addend);
  return Error::success();
}

/// "scan" for nvcc's "tmpxft_0000280a_00000000-6_scan.compute_90.cudafe1.cpp".
static StringRef sourceOfFileSymbol(StringRef Name) {
  if (Name.starts_with("tmpxft_"))
    Name = Name.split('-').second.split('_').second;
  return Name.split(".cudafe1.").first.split(".compute_").first;
}

/// In a file that is not stripped, the local symbol of each fat binary follows
/// the symbol of its source.
Error HostReader::findSources(const ELF64LE::Shdr &Section) {
  Sources.clear();
  const ELF64LE::Shdr *Table = sectionOfType(ELF::SHT_SYMTAB);
  auto Symbols = File.symbols(Table);
  if (!Symbols || !Table)
    return Symbols.takeError();
  Expected<StringRef> Names = File.getStringTableForSymtab(*Table);
  if (!Names)
    return Names.takeError();

  const ELF64LE::Sym *Source = nullptr;
  for (const ELF64LE::Sym &Symbol : Symbols->take_front(Table->sh_info)) {
    if (Symbol.getType() == ELF::STT_FILE)
      Source = &Symbol;
    if (!Source || Symbol.st_shndx != &Section - Sections.data())
      continue;
    Expected<StringRef> Name = Source->getName(*Names);
    if (!Name)
      return Name.takeError();
    Sources.emplace(Symbol.st_value, sourceOfFileSymbol(*Name));
    Out.releasePages();
  }
  return Error::success();
}

Error HostReader::readFatBinaries(const ELF64LE::Shdr &Section,
                                  bool IsRelocatable) {
  if (Error Failure = findSources(Section))
    return Failure;
  auto Visit = [&](const FatBinary &Fat) {
    ModulePlace Place;
    Place.Member = Member;
    Place.Offset = Fat.Bytes.data() - Bytes.data();
    uint64_t Address = Section.sh_addr + Place.Offset - Section.sh_offset;
    if (auto Found = Sources.find(Address); Found != Sources.end())
      Place.Source = Found->second;
    if (IsRelocatable && isLinked() && Named.contains(CodeSection))
      Place.Role = ModuleRole::Prelinked;
    else if (DeviceLinked.contains(Address))
      Place.Role = ModuleRole::DeviceLinked;
    return Out.addFatBinary(Fat, Place);
  };
  return forEachFatBinary(Bytes.substr(Section.sh_offset, Section.sh_size),
                          Visit);
}

template <typename Header> Error HostReader::readNotes(const Header &Place) {
  Inventory &Result = Out.inventory();
  Error Malformed = Error::success();
  for (ELF64LE::Note Note : File.notes(Place, Malformed)) {
    if (Note.getName() != RecordOwner)
      continue;
    if (Note.getType() != RecordFormat) {
      ++Result.NewerRecords;
      continue;
    }
    Expected<Record> R = readRecord(Note.getDescAsStringRef(/*Align=*/4));
    if (!R)
      return llvm::joinErrors(std::move(Malformed), R.takeError());
    Result.Records.push_back(std::move(*R));
  }
  return Malformed;
}

/// Without section headers, fat binaries are known by their first bytes.
Error HostReader::readSegments() {
  for (const ELF64LE::Phdr &Segment : Segments) {
    if (!sliceAt(Bytes, Segment.p_offset, Segment.p_filesz))
      return makeError("a segment runs past the end");
    if (Segment.p_type == ELF::PT_NOTE && Segment.p_align == 4)
      if (Error Failure = readNotes(Segment))
        return Failure;
  }
  constexpr uint64_t ReleaseInterval = uint64_t(4) << 20;
  for (uint64_t At = 0; At < Bytes.size(); At += fatbin::Alignment) {
    if (At % ReleaseInterval == 0)
      Out.releasePages();
    const auto *Header = structAt<fatbin::Header>(Bytes, At);
    if (!Header || Header->Magic != fatbin::Magic ||
        Header->Version != fatbin::FileVersion ||
        Header->HeaderSize != sizeof(*Header))
      continue;
    Expected<FatBinary> Fat = readFatBinary(Bytes.substr(At));
    if (!Fat)
      return Fat.takeError();
    ModulePlace Place;
    Place.Offset = At;
    if (Error Failure = Out.addFatBinary(*Fat, Place))
      return Failure;
    At +=
        llvm::alignTo(Fat->Bytes.size(), fatbin::Alignment) - fatbin::Alignment;
  }
  return Error::success();
}

Error HostReader::read() {
  if (Error Failure = indexSections())
    return Failure;
  if (isLinked() && Member.empty()) {
    if (Error Failure = readDynamic())
      return Failure;
    if (Error Failure = findDeviceLinked())
      return Failure;
  }
  if (Sections.empty())
    return readSegments();

  for (auto [Name, Section] : Named) {
    if (Name == RecordSection && Section->sh_type == ELF::SHT_NOTE) {
      if (Error Failure = readNotes(*Section))
        return Failure;
    } else if (Name == CodeSection || Name == RelocatableSection) {
      if (Error Failure = readFatBinaries(*Section, Name != CodeSection))
        return Failure;
    }
  }
  return Error::success();
}

Error collectELF(StringRef Bytes, StringRef Member, Collector &Out) {
  Expected<ELF64LEFile> File = ELF64LEFile::create(Bytes);
  if (!File)
    return File.takeError();
  return HostReader(*File, Bytes, Member, Out).read();
}

} // namespace spancc
