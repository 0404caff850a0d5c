#include "Modules.h"
#include "spancc/Support/File.h"
#include "llvm/Object/Archive.h"
#include "llvm/Object/ObjectFile.h"
#include "llvm/Support/FileSystem.h"

namespace spancc {

namespace object = llvm::object;

std::optional<std::string> findArchive(ArrayRef<std::string> Folders,
                                       StringRef Name) {
  for (StringRef Folder : Folders)
    if (std::string Path = joinPath(Folder, "lib" + Name + ".a");
        llvm::sys::fs::exists(Path))
      return Path;
  return std::nullopt;
}

static Error readIDs(const object::ObjectFile &File, RelocatableCode &Code) {
  for (const object::SymbolRef &Symbol : File.symbols()) {
    Expected<uint32_t> Flags = Symbol.getFlags();
    if (!Flags)
      return Flags.takeError();
    if (*Flags & object::SymbolRef::SF_Undefined)
      continue;
    Expected<StringRef> Name = Symbol.getName();
    if (!Name)
      return Name.takeError();
    if (Name->consume_front("__fatbinwrap"))
      Code.IDs.push_back(Name->str());
    else if (Name->consume_front("__cudaRegisterLinkedBinary_"))
      Code.LinkedIDs.push_back("_" + Name->str());
  }
  return Error::success();
}

static Error readImages(const object::SectionRef &Section,
                        RelocatableCode &Code) {
  Expected<StringRef> Bytes = Section.getContents();
  if (!Bytes)
    return Bytes.takeError();
  // nvlink reads only the first. After -r, that one holds the code of the rest.
  return forEachFatBinary(*Bytes, [&](const FatBinary &Binary) {
    if (Binary.Bytes.data() == Bytes->data())
      Code.Images = Binary.Images;
    return Error::success();
  });
}

static Expected<RelocatableCode> readObject(llvm::MemoryBufferRef Object) {
  auto File = object::ObjectFile::createELFObjectFile(Object);
  if (!File)
    return File.takeError();
  RelocatableCode Code;
  if (!(*File)->isRelocatableObject())
    return Code;
  for (const object::SectionRef &Section : (*File)->sections()) {
    Expected<StringRef> Name = Section.getName();
    if (!Name)
      return Name.takeError();
    if (*Name == "__nv_relfatbin")
      if (Error Failure = readImages(Section, Code))
        return Failure;
    if (*Name == "__nv_module_id")
      if (Error Failure = readIDs(**File, Code))
        return Failure;
  }
  return Code;
}

Expected<RelocatableCode> readRelocatableCode(StringRef Path) {
  auto File = readFile(Path);
  if (!File)
    return File.takeError();
  Expected<RelocatableCode> Code = readObject(**File);
  if (Code)
    Code->File = std::move(*File);
  return Code;
}

namespace {

class ModuleFinder {
public:
  void addFile(StringRef Path);
  void addPlanned(StringRef Path, const TargetList &Images);
  std::vector<Module> take();

private:
  void addObject(llvm::MemoryBufferRef Object, Module M);
  Error addMembers(llvm::MemoryBufferRef File, std::shared_ptr<void> Owner);

  std::vector<std::pair<Module, std::vector<std::string>>> Found;
  llvm::StringSet<> Linked;
};

} // namespace

void ModuleFinder::addObject(llvm::MemoryBufferRef Object, Module M) {
  if (!Object.getBuffer().starts_with("\177ELF"))
    return;
  auto Code = llvm::expectedToOptional(readObject(Object));
  if (!Code)
    return;
  Linked.insert_range(Code->LinkedIDs);
  for (const StoredImage &Image : Code->Images) {
    if (Image.IsOurs)
      M.OurIR.push_back(Image.Code);
    else
      M.Images.add({Image.Kind, Image.Code, Image.Code});
  }
  if (!Code->IDs.empty())
    Found.emplace_back(std::move(M), std::move(Code->IDs));
}

Error ModuleFinder::addMembers(llvm::MemoryBufferRef File,
                               std::shared_ptr<void> Owner) {
  std::shared_ptr<object::Archive> Archive;
  if (Error Failure = object::Archive::create(File).moveInto(Archive))
    return Failure;
  // A thin archive owns the bytes of its members.
  auto Owners = std::make_shared<std::array<std::shared_ptr<void>, 2>>(
      std::array<std::shared_ptr<void>, 2>{std::move(Owner), Archive});
  Error Failure = Error::success();
  for (const object::Archive::Child &Child : Archive->children(Failure))
    if (auto Member = llvm::expectedToOptional(Child.getMemoryBufferRef()))
      addObject(*Member, {.Name = (File.getBufferIdentifier() + "(" +
                                   Member->getBufferIdentifier() + ")")
                                      .str(),
                          .Member = Member->getBuffer(),
                          .Owner = Owners});
  return Failure;
}

void ModuleFinder::addFile(StringRef Path) {
  std::shared_ptr<llvm::MemoryBuffer> File;
  if (llvm::errorToBool(readFile(Path).moveInto(File)))
    return;
  if (File->getBuffer().starts_with("!<"))
    llvm::consumeError(addMembers(*File, File));
  else
    addObject(*File, {.Name = Path.str(), .Path = Path.str()});
}

void ModuleFinder::addPlanned(StringRef Path, const TargetList &Images) {
  Module M = {.Name = Path.str(), .Path = Path.str()};
  for (const CodeTarget &Image : Images) {
    if (Image.Kind == ImageKind::LTO)
      M.OurIR.push_back(Image.Code);
    else
      M.Images.add(Image);
  }
  Found.emplace_back(std::move(M), std::vector<std::string>(1));
}

std::vector<Module> ModuleFinder::take() {
  std::vector<Module> Modules;
  for (auto &[M, IDs] : Found)
    if (!llvm::all_of(IDs, [&](StringRef ID) { return Linked.contains(ID); }))
      Modules.push_back(std::move(M));
  return Modules;
}

std::vector<Module> findModules(const Planner &P, ArrayRef<Input> Inputs) {
  std::vector<std::string> Folders = P.Inv.Link.LibraryDirs;
  llvm::append_range(Folders, P.Found.Kit.LibraryDirs);
  ModuleFinder Finder;
  llvm::StringSet<> Seen;
  for (const Input &In : Inputs) {
    std::optional<std::string> Path;
    if (In.Kind == InputKind::Object)
      Path = In.Text;
    else if (In.Kind == InputKind::Library)
      Path = findArchive(Folders, In.Text);
    // nvlink takes the device runtime only where it is called.
    if (!Path || StringRef(*Path).ends_with("libcudadevrt.a") ||
        !Seen.insert(*Path).second)
      continue;
    if (const TargetList *Planned = P.relocatableImages(*Path))
      Finder.addPlanned(*Path, *Planned);
    else
      Finder.addFile(*Path);
  }
  return Finder.take();
}

} // namespace spancc
