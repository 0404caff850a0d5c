#include "Bytes.h"
#include "FatBinaryFormat.h"
#include "spancc/Object/DeviceCode.h"
#include "spancc/Object/FatBinary.h"
#include "spancc/Support/Message.h"
#include "spancc/Target/ArchTable.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Compression.h"
#include "llvm/Support/MathExtras.h"
#include <lz4.h>

namespace spancc {

static void pad(std::string &Bytes) {
  Bytes.resize(llvm::alignTo(Bytes.size(), fatbin::Alignment));
}

static bool everyDriverReadsZstd(ArrayRef<DeviceImage> Images) {
  return llvm::all_of(Images, [](const DeviceImage &Image) {
    return lastDriverForArch(Image.Code).value_or(UINT_MAX) >=
           FirstDriverForZstd;
  });
}

static Compression chooseMethod(ArrayRef<DeviceImage> Images,
                                CompressMode Mode) {
  if (Mode == CompressMode::None)
    return Compression::None;
  bool WantsZstd = Mode == CompressMode::Balance || Mode == CompressMode::Size;
  return WantsZstd && everyDriverReadsZstd(Images) ? Compression::Zstd
                                                   : Compression::LZ4;
}

static std::string compressLZ4(StringRef Bytes) {
  int Size = static_cast<int>(Bytes.size());
  std::string Packed(LZ4_compressBound(Size), '\0');
  Packed.resize(LZ4_compress_default(Bytes.data(), Packed.data(), Size,
                                     static_cast<int>(Packed.size())));
  return Packed;
}

static std::string compressZstd(StringRef Bytes, CompressMode Mode) {
  namespace zstd = llvm::compression::zstd;
  SmallVector<uint8_t, 0> Packed;
  zstd::compress(llvm::arrayRefFromStringRef(Bytes), Packed,
                 Mode == CompressMode::Size ? zstd::BestSizeCompression
                                            : zstd::DefaultCompression);
  return llvm::toStringRef(Packed).str();
}

namespace {
/// Builds the header and the payload of one entry.
class EntryWriter {
public:
  EntryWriter(const DeviceImage &Image, const FatBinaryOptions &Options);

  Error describeImage();
  void compress(Compression Method);
  void appendTo(std::string &Out);

private:
  void addOptions(StringRef Text, size_t Size);

  const DeviceImage &Image;
  const FatBinaryOptions &Options;
  fatbin::Entry Header = {};
  std::string Strings; ///< What lies between the header and the payload.
  std::string Payload;
};
} // namespace

EntryWriter::EntryWriter(const DeviceImage &Image,
                         const FatBinaryOptions &Options)
    : Image(Image), Options(Options), Payload(Image.Bytes) {
  Header.Version = fatbin::EntryVersion;
  Header.Arch = Image.Code.Number;
  Header.Flags = fatbin::Flag64Bit | fatbin::FlagLinux;
  if (Options.Debug)
    Header.Flags |= fatbin::FlagDebug;
  if (Image.Code.Scope == ArchScope::Specific)
    Header.Flags |= fatbin::FlagArchSpecific;
  if (Image.Code.Scope == ArchScope::Family)
    Header.Flags |= fatbin::FlagFamilySpecific;
  if (!Options.Identifier.empty()) {
    Header.IdentifierOffset = sizeof(Header);
    Header.IdentifierSize = Options.Identifier.size();
    Strings = Options.Identifier + '\0';
    pad(Strings);
  }
}

void EntryWriter::addOptions(StringRef Text, size_t Size) {
  Header.OptionsOffset = sizeof(Header) + Strings.size();
  fatbin::Span Place = {};
  Place.Offset = Header.OptionsOffset + sizeof(Place);
  Place.Size = Size;
  Strings += bytesOf(Place);
  Strings += Text;
  pad(Strings);
}

Error EntryWriter::describeImage() {
  if (Image.Kind == ImageKind::LTO) {
    Header.Kind = fatbin::KindSpanccLTO;
    return Error::success();
  }
  if (Image.Kind == ImageKind::PTX) {
    Header.Kind = fatbin::KindPTX;
    Header.CodeMajor = Image.PTXVersion / 10;
    Header.CodeMinor = Image.PTXVersion % 10;
    addOptions(Image.AssemblerOptions + '\0', Image.AssemblerOptions.size());
    Payload += '\0';
    return Error::success();
  }

  Expected<DeviceCode> Cubin = readCubin(Image.Bytes);
  if (!Cubin)
    return makeError("the cubin for " + Image.Code.realName() +
                     " is damaged: " + llvm::toString(Cubin.takeError()));
  Header.Kind = fatbin::KindCubin;
  Header.CodeMajor = 1;
  Header.CodeMinor = Cubin->ABIVersion;
  // From Blackwell on, the driver chooses a cubin by this copy.
  if (Image.Code.Number >= 100 && !Cubin->Compatibility.empty()) {
    Header.Flags |= fatbin::FlagCompatibility;
    addOptions('\0' + Cubin->Compatibility.str(), Cubin->Compatibility.size());
  }
  return Error::success();
}

void EntryWriter::compress(Compression Method) {
  // A plain cubin is left as it is, as nvcc leaves it: it loads faster.
  bool Wanted = Image.Kind != ImageKind::SASS || Options.CompressAll ||
                Options.Relocatable || Options.Debug ||
                Options.Mode == CompressMode::Size;
  if (!Wanted || Method == Compression::None)
    return;
  bool IsZstd = Method == Compression::Zstd;
  Header.DecompressedSize = Payload.size();
  Payload = IsZstd ? compressZstd(Payload, Options.Mode) : compressLZ4(Payload);
  Header.CompressedSize = Payload.size();
  Header.Flags |= IsZstd ? fatbin::FlagZstd : fatbin::FlagLZ4;
}

void EntryWriter::appendTo(std::string &Out) {
  pad(Payload);
  Header.HeaderSize = sizeof(Header) + Strings.size();
  Header.PayloadSize = Payload.size();
  Out += bytesOf(Header);
  Out += Strings;
  Out += Payload;
}

Expected<std::string> writeFatBinary(ArrayRef<DeviceImage> Images,
                                     const FatBinaryOptions &Options) {
  Compression Method = chooseMethod(Images, Options.Mode);
  std::string Entries;
  for (const DeviceImage &Image : Images) {
    if (Image.Bytes.size() >= MaxImageSize)
      return makeError("the device code for " + Image.Code.realName() +
                       " is past the limit of 1 GiB; split the source");
    EntryWriter Entry(Image, Options);
    if (Error Failure = Entry.describeImage())
      return Failure;
    Entry.compress(Method);
    Entry.appendTo(Entries);
  }

  fatbin::Header Header = {};
  Header.Magic = fatbin::Magic;
  Header.Version = fatbin::FileVersion;
  Header.HeaderSize = sizeof(Header);
  Header.EntriesSize = Entries.size();
  return bytesOf(Header).str() + Entries;
}

} // namespace spancc
