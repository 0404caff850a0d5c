#include "Collector.h"
#include "spancc/Support/Message.h"
#include "llvm/ADT/StringExtras.h"

namespace spancc {

/// An image without code takes a few KiB. Larger ones are not opened to see.
static constexpr uint64_t MaxEmptyImageSize = uint64_t(16) << 10;

/// The largest image that is opened only for a name or a version.
static constexpr uint64_t MaxSampleSize = uint64_t(16) << 20;

static constexpr size_t MaxKernelNameSize = 100;

static bool isReadable(const StoredImage &Image) {
  return Image.Kind != ImageKind::LTO && Image.Method != Compression::Other;
}

static Expected<DeviceCode> readDeviceCode(ImageKind Kind, StringRef Bytes) {
  return Kind == ImageKind::SASS ? readCubin(Bytes) : readPTX(Bytes);
}

/// The image that is cheapest to open, if one has at most \p Limit bytes.
static const StoredImage *smallestImage(const FatBinary &Fat, uint64_t Limit) {
  const StoredImage *Smallest = nullptr;
  for (const StoredImage &Image : Fat.Images)
    if (isReadable(Image) && Image.Size <= (Smallest ? Smallest->Size : Limit))
      Smallest = &Image;
  return Smallest;
}

Expected<Collector::Contents> Collector::open(const StoredImage &Image) {
  std::string Decompressed;
  StringRef Bytes = Image.Payload;
  if (Image.Method != Compression::None) {
    if (Error Failure = extractImage(Image).moveInto(Decompressed))
      return Failure;
    Bytes = Decompressed;
  }
  Expected<DeviceCode> Code = readDeviceCode(Image.Kind, Bytes);
  if (!Code)
    return makeError("damaged image for " + Image.Code.realName() + ": " +
                     llvm::toString(Code.takeError()));
  if (Image.Kind == ImageKind::SASS) {
    llvm::VersionTuple &Toolkit = Result.CubinToolkits[Image.Code];
    Toolkit = std::max(Toolkit, Code->Toolkit);
  }
  Contents Found = {Code->FirstKernel.str(), Code->IsEmpty};
  ReleasePages();
  return Found;
}

/// Opens what the budget allows, and one cubin of each architecture.
Error Collector::sampleImages(const FatBinary &Fat) {
  for (const StoredImage &Image :
       llvm::make_filter_range(Fat.Images, isReadable)) {
    bool IsFirst = Image.Kind == ImageKind::SASS &&
                   Image.Size <= MaxSampleSize &&
                   !Result.CubinToolkits.contains(Image.Code);
    if (Image.Size <= VerifyBudget)
      VerifyBudget -= Image.Size;
    else if (!IsFirst)
      continue;
    if (Error Failure = open(Image).takeError())
      return Failure;
  }
  return Error::success();
}

/// The qualified name without arguments. Those fill pages, and a demangler can
/// be made to expand them without end.
static std::string describeKernel(StringRef Mangled) {
  SmallVector<StringRef> Scopes;
  StringRef Rest = Mangled;
  bool IsNested = Rest.consume_front("_ZN");
  if (IsNested || Rest.consume_front("_Z")) {
    size_t Length = 0;
    while ((IsNested || Scopes.empty()) &&
           !(Rest = Rest.ltrim('L')).consumeInteger(10, Length)) {
      if (!Rest.starts_with("_GLOBAL__N"))
        Scopes.push_back(Rest.take_front(Length));
      Rest = Rest.substr(Length);
    }
  }
  std::string Name = Scopes.empty() ? Mangled.str() : llvm::join(Scopes, "::");
  return quote(StringRef(Name).take_front(MaxKernelNameSize));
}

/// Such as "'scan.cu' in 'scan.o'", or failing those a place and a kernel.
Expected<std::string> Collector::nameOf(const FatBinary &Fat,
                                        const ModulePlace &Place) {
  StringRef Source = Place.Source;
  if (!Fat.Images.empty() && !Fat.Images.front().Identifier.empty())
    Source = Fat.Images.front().Identifier;
  SmallVector<std::string, 2> Names;
  for (StringRef Name : {Source, Place.Member})
    if (!Name.empty())
      Names.push_back(quote(Name));
  std::string Name = Names.empty()
                         ? "offset 0x" + llvm::utohexstr(Place.Offset, true)
                         : llvm::join(Names, " in ");

  const StoredImage *Image = smallestImage(Fat, MaxSampleSize);
  if (!Image)
    return Name;
  Expected<Contents> Found = open(*Image);
  if (!Found)
    return Found.takeError();
  if (!Found->FirstKernel.empty())
    Name += ", with kernel " + describeKernel(Found->FirstKernel);
  return Name;
}

Error Collector::addFatBinary(const FatBinary &Fat, const ModulePlace &Place) {
  if (Error Failure = sampleImages(Fat))
    return Failure;

  ModuleShape Shape = {Place.Role, {}};
  // Code under #if __CUDA_ARCH__ may leave only some of the images empty.
  bool IsEmpty = Place.Role != ModuleRole::Prelinked &&
                 (!Fat.Images.empty() || Place.Role == ModuleRole::Ordinary);
  for (const StoredImage &Image : Fat.Images) {
    CodeTarget Target = {Image.Kind, Image.Code, Image.Code};
    Shape.Images.insert(
        {Target, Image.PTXVersion, Image.Method == Compression::Zstd});
    if (Place.Role != ModuleRole::Prelinked) {
      ImageTotals &Totals = Result.Images[Target];
      ++Totals.Count;
      Totals.StoredBytes += Image.StoredSize;
      Totals.Bytes += Image.Size;
    }
    IsEmpty = IsEmpty && isReadable(Image) && Image.Size <= MaxEmptyImageSize;
    if (IsEmpty) {
      Expected<Contents> Found = open(Image);
      if (!Found)
        return Found.takeError();
      IsEmpty = Found->IsEmpty;
    }
  }
  if (IsEmpty)
    Shape.Role = ModuleRole::Empty;

  ModuleGroup &Group = Result.Modules[Shape];
  ++Group.Count;
  if (Group.Names.size() < ModuleGroup::MaxNames)
    if (Error Failure = nameOf(Fat, Place).moveInto(Group.Names.emplace_back()))
      return Failure;
  ReleasePages();
  return Error::success();
}

Error Collector::addLoneImage(ImageKind Kind, StringRef Bytes) {
  Expected<DeviceCode> Code = readDeviceCode(Kind, Bytes);
  if (!Code)
    return Code.takeError();
  StoredImage Image;
  Image.Kind = Kind;
  Image.Code = Code->Code;
  Image.PTXVersion = Code->PTXVersion;
  Image.Size = Image.StoredSize = Bytes.size();
  Image.Payload = Bytes;
  return addFatBinary({Bytes, {Image}}, {});
}

} // namespace spancc
