#include "Bytes.h"
#include "FatBinaryFormat.h"
#include "spancc/Object/FatBinary.h"
#include "spancc/Support/Message.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Compression.h"
#include <lz4.h>

namespace spancc {

/// No real fat binary has more than a few dozen.
static constexpr size_t MaxImages = 4096;

/// LZ4 spends at least one byte on each 255 that it restores.
static constexpr uint64_t MaxLZ4Ratio = 255;

static Error damaged(const Twine &Reason) {
  return makeError("damaged fat binary: " + Reason);
}

TargetList FatBinary::targets() const {
  TargetList Targets;
  for (const StoredImage &Image : Images)
    Targets.add({Image.Kind, Image.Code, Image.Code});
  return Targets;
}

bool isFatBinary(StringRef Bytes) {
  const auto *Magic = structAt<fatbin::ulittle32_t>(Bytes);
  return Magic && *Magic == fatbin::Magic;
}

static std::optional<ImageKind> kindOf(const fatbin::Entry &Entry) {
  switch (Entry.Kind) {
  case fatbin::KindCubin:
    return ImageKind::SASS;
  case fatbin::KindPTX:
    return ImageKind::PTX;
  case fatbin::KindNVVM:
  case fatbin::KindSpanccLTO:
    return ImageKind::LTO;
  default:
    return std::nullopt;
  }
}

static Compression methodOf(uint64_t Flags) {
  if (Flags &
      (fatbin::FlagZlib | fatbin::FlagLZ4Alternative | fatbin::FlagScrambled))
    return Compression::Other;
  if (Flags & fatbin::FlagZstd)
    return Compression::Zstd;
  return Flags & fatbin::FlagLZ4 ? Compression::LZ4 : Compression::None;
}

static Error readStrings(const fatbin::Entry &Entry, StringRef Header,
                         StoredImage &Image) {
  std::optional<StringRef> Identifier =
      sliceAt(Header, Entry.IdentifierOffset, Entry.IdentifierSize);
  if (!Identifier)
    return damaged("an image's name lies outside its header");
  Image.Identifier = Identifier->trim(StringRef(" \0", 2));
  if (Image.Kind != ImageKind::PTX || !Entry.OptionsOffset)
    return Error::success();

  const auto *Place = structAt<fatbin::Span>(Header, Entry.OptionsOffset);
  std::optional<StringRef> Options =
      Place ? sliceAt(Header, Place->Offset, Place->Size) : std::nullopt;
  if (!Options)
    return damaged("an image's options lie outside its header");
  Image.AssemblerOptions = *Options;
  return Error::success();
}

static Error readSizes(const fatbin::Entry &Entry, StoredImage &Image) {
  Image.Size = Image.Payload.size();
  if (Image.Method != Compression::LZ4 && Image.Method != Compression::Zstd)
    return Error::success();
  if (Entry.CompressedSize > Image.Payload.size())
    return damaged("an image's compressed size is past its end");
  Image.Payload = Image.Payload.take_front(Entry.CompressedSize);
  Image.Size = Entry.DecompressedSize;
  if (Image.Size > MaxImageSize)
    return makeError("an image would decompress to " + Twine(Image.Size) +
                     " bytes, which is past the limit of 1 GiB");
  if (Image.Method == Compression::LZ4 &&
      Image.Size > Image.Payload.size() * MaxLZ4Ratio)
    return damaged("an image is too short for its decompressed size");
  return Error::success();
}

static Expected<StoredImage> readImage(const fatbin::Entry &Entry,
                                       ImageKind Kind, StringRef Header,
                                       StringRef Payload) {
  if (Entry.Arch < 10 || Entry.Arch > 999)
    return damaged("an image is for the architecture " +
                   Twine(Entry.Arch.value()));
  StoredImage Image;
  Image.Kind = Kind;
  Image.Code.Number = Entry.Arch;
  if (Entry.Flags & fatbin::FlagArchSpecific)
    Image.Code.Scope = ArchScope::Specific;
  else if (Entry.Flags & fatbin::FlagFamilySpecific)
    Image.Code.Scope = ArchScope::Family;
  Image.IsOurs = Entry.Kind == fatbin::KindSpanccLTO;
  Image.Debug = (Entry.Flags & fatbin::FlagDebug) != 0;
  if (Kind == ImageKind::PTX)
    Image.PTXVersion = (Entry.CodeMajor * 10U) + Entry.CodeMinor;
  Image.Method = methodOf(Entry.Flags);
  Image.StoredSize = Header.size() + Payload.size();
  Image.Payload = Payload;
  if (Error Failure = readStrings(Entry, Header, Image))
    return Failure;
  if (Error Failure = readSizes(Entry, Image))
    return Failure;
  return Image;
}

static Error readEntries(StringRef Entries, std::vector<StoredImage> &Images) {
  while (!Entries.empty()) {
    const auto *Entry = structAt<fatbin::Entry>(Entries);
    if (!Entry || Entry->HeaderSize < sizeof(*Entry))
      return damaged("an image's header is cut short");
    std::optional<StringRef> Payload =
        sliceAt(Entries, Entry->HeaderSize, Entry->PayloadSize);
    if (!Payload)
      return damaged("an image runs past the end");
    if (Images.size() == MaxImages)
      return makeError("a fat binary is past the limit of " + Twine(MaxImages) +
                       " images");
    if (std::optional<ImageKind> Kind = kindOf(*Entry)) {
      Expected<StoredImage> Image = readImage(
          *Entry, *Kind, Entries.take_front(Entry->HeaderSize), *Payload);
      if (!Image)
        return Image.takeError();
      Images.push_back(*Image);
    }
    Entries = Entries.drop_front(Entry->HeaderSize + Payload->size());
  }
  return Error::success();
}

Expected<FatBinary> readFatBinary(StringRef Bytes) {
  if (!isFatBinary(Bytes))
    return damaged("its magic number is missing");
  const auto *Header = structAt<fatbin::Header>(Bytes);
  if (!Header || Header->HeaderSize < sizeof(*Header))
    return damaged("its header is cut short");
  if (Header->Version != fatbin::FileVersion)
    return makeError("a fat binary has the unknown version " +
                     Twine(Header->Version.value()));
  std::optional<StringRef> Entries =
      sliceAt(Bytes, Header->HeaderSize, Header->EntriesSize);
  if (!Entries)
    return damaged("it runs past the end of the data");

  FatBinary Fat;
  Fat.Bytes = Bytes.take_front(Header->HeaderSize + Entries->size());
  if (Error Failure = readEntries(*Entries, Fat.Images))
    return Failure;
  return Fat;
}

Error forEachFatBinary(StringRef Bytes,
                       llvm::function_ref<Error(const FatBinary &)> Visit) {
  // The linker fills with zeros between the sections that it joins.
  while (!(Bytes = Bytes.ltrim('\0')).empty()) {
    Expected<FatBinary> Fat = readFatBinary(Bytes);
    if (!Fat)
      return Fat.takeError();
    if (Error Failure = Visit(*Fat))
      return Failure;
    Bytes = Bytes.drop_front(Fat->Bytes.size());
  }
  return Error::success();
}

/// Fills \p Out, and says whether the data gave exactly that much.
static bool decompress(const StoredImage &Image, char *Out, size_t Size) {
  if (Image.Method == Compression::LZ4)
    return LZ4_decompress_safe(Image.Payload.data(), Out,
                               static_cast<int>(Image.Payload.size()),
                               static_cast<int>(Size)) ==
           static_cast<int>(Size);
  size_t Written = Size;
  return !llvm::errorToBool(llvm::compression::zstd::decompress(
             llvm::arrayRefFromStringRef(Image.Payload),
             reinterpret_cast<uint8_t *>(Out), Written)) &&
         Written == Size;
}

Expected<std::string> extractImage(const StoredImage &Image) {
  if (Image.Method == Compression::Other)
    return makeError("the image for " + Image.Code.realName() +
                     " is stored in a form that only NVIDIA's tools read");
  std::string Bytes;
  if (Image.Method == Compression::None) {
    Bytes = Image.Payload;
  } else {
    Bytes.resize(Image.Size);
    if (!decompress(Image, Bytes.data(), Bytes.size()))
      return damaged("the image for " + Image.Code.realName() +
                     " does not decompress");
  }
  if (Image.Kind == ImageKind::PTX)
    Bytes.resize(StringRef(Bytes).rtrim('\0').size());
  return Bytes;
}

} // namespace spancc
