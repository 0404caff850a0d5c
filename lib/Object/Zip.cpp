#include "Zip.h"
#include "Bytes.h"
#include "spancc/Support/Message.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CRC.h"
#include "llvm/Support/Endian.h"
#define ZLIB_CONST
#include <zlib.h>

namespace spancc {

using llvm::support::ulittle16_t;
using llvm::support::ulittle32_t;
using llvm::support::ulittle64_t;

namespace {
struct LocalHeader {
  char Start[26];
  ulittle16_t NameSize, ExtraSize;
};

struct DirectoryEntry {
  char Signature[4];
  ulittle16_t MadeBy, NeedsVersion, Flags, Method, Time, Date;
  ulittle32_t CRC, StoredSize, Size;
  ulittle16_t NameSize, ExtraSize, CommentSize, Disk, InternalAttributes;
  ulittle32_t ExternalAttributes, Offset;
};

struct ExtraHeader {
  ulittle16_t Kind, Size;
};

struct DirectoryEnd {
  char Start[12];
  ulittle32_t Size, Offset;
  ulittle16_t CommentSize;
};

struct DirectoryEnd64 {
  char Start[40];
  ulittle64_t Size, Offset;
};

struct DirectoryEnd64Locator {
  char Start[8];
  ulittle64_t Offset;
  ulittle32_t Disks;
};
} // namespace

static constexpr llvm::StringLiteral LocalSignature = "PK\3\4";
static constexpr llvm::StringLiteral EntrySignature = "PK\1\2";
static constexpr llvm::StringLiteral EndSignature = "PK\5\6";
static constexpr llvm::StringLiteral LocatorSignature = "PK\6\7";
static constexpr uint16_t Zip64Extra = 1;
static constexpr uint16_t EncryptedFlag = 1;

/// The first piece is small: it often shows that the rest is not wanted.
static constexpr size_t FirstPieceSize = 512;
static constexpr size_t PieceSize = size_t(1) << 20;

static Error damaged(const Twine &Reason) {
  return makeError("damaged zip file: " + Reason);
}

bool isZip(StringRef Bytes) { return Bytes.starts_with(LocalSignature); }

static std::optional<StringRef> findDirectory(StringRef Bytes) {
  StringRef Tail = Bytes.take_back(sizeof(DirectoryEnd) + UINT16_MAX);
  size_t InTail = Tail.rfind(EndSignature);
  const auto *End = structAt<DirectoryEnd>(Tail, InTail);
  if (!End)
    return std::nullopt;

  StringRef Before = Bytes.drop_back(Tail.size() - InTail)
                         .take_back(sizeof(DirectoryEnd64Locator));
  const auto *Locator = structAt<DirectoryEnd64Locator>(Before);
  if (!Locator || !Before.starts_with(LocatorSignature))
    return sliceAt(Bytes, End->Offset, End->Size);
  const auto *End64 = structAt<DirectoryEnd64>(Bytes, Locator->Offset);
  return End64 ? sliceAt(Bytes, End64->Offset, End64->Size) : std::nullopt;
}

/// The field that holds, in order, the numbers too large for 32 bits.
static StringRef findZip64Field(StringRef Extra) {
  while (const auto *Header = structAt<ExtraHeader>(Extra)) {
    if (Header->Kind == Zip64Extra)
      return Extra.substr(sizeof(*Header), Header->Size);
    Extra = Extra.substr(sizeof(*Header) + Header->Size);
  }
  return {};
}

static uint64_t widen(uint32_t Number, StringRef &Zip64Field) {
  const auto *Wide = structAt<ulittle64_t>(Zip64Field);
  if (Number != UINT32_MAX || !Wide)
    return Number;
  Zip64Field = Zip64Field.drop_front(sizeof(*Wide));
  return *Wide;
}

/// Takes one entry from the front of \p Directory.
static Expected<ZipMember> takeMember(StringRef Bytes, StringRef &Directory) {
  const auto *Entry = structAt<DirectoryEntry>(Directory);
  if (!Entry || !Directory.starts_with(EntrySignature))
    return damaged("its directory is cut short");
  StringRef Rest = Directory.drop_front(sizeof(*Entry));
  ZipMember Member;
  Member.Name = Rest.take_front(Entry->NameSize);
  StringRef Wide =
      findZip64Field(Rest.substr(Entry->NameSize, Entry->ExtraSize));
  Directory =
      Rest.substr(Entry->NameSize + Entry->ExtraSize + Entry->CommentSize);

  Member.Size = widen(Entry->Size, Wide);
  uint64_t StoredSize = widen(Entry->StoredSize, Wide);
  StringRef Local = Bytes.substr(widen(Entry->Offset, Wide));
  Member.CRC = Entry->CRC;
  Member.IsDeflated = Entry->Method == Z_DEFLATED;
  if ((Entry->Method != 0 && !Member.IsDeflated) ||
      (Entry->Flags & EncryptedFlag))
    return makeError(quote(Member.Name) +
                     " is encrypted or not compressed with deflate; unpack the "
                     "file and inspect the folder");

  const auto *Header = structAt<LocalHeader>(Local);
  std::optional<StringRef> Stored;
  if (Header && isZip(Local))
    Stored =
        sliceAt(Local, sizeof(*Header) + Header->NameSize + Header->ExtraSize,
                StoredSize);
  if (!Stored)
    return damaged(quote(Member.Name) + " is missing or cut short");
  Member.Stored = *Stored;
  return Member;
}

Error forEachZipMember(StringRef Bytes,
                       llvm::function_ref<void(const ZipMember &)> Visit) {
  std::optional<StringRef> Directory = findDirectory(Bytes);
  if (!Directory)
    return damaged("its directory is missing");
  uint64_t Total = 0;
  while (!Directory->empty()) {
    Expected<ZipMember> Member = takeMember(Bytes, *Directory);
    if (!Member)
      return Member.takeError();
    // Members that share their bytes are how a small file becomes endless.
    Total += Member->Stored.size();
    if (Total > Bytes.size())
      return damaged("its members overlap");
    Visit(*Member);
  }
  return Error::success();
}

/// Fills \p Piece from \p Stream and \p Input. It is cut short at the end of
/// the data, or where they are damaged.
static void inflatePiece(z_stream &Stream, StringRef &Input,
                         std::string &Piece) {
  StringRef Offered = Input.take_front(UINT32_MAX);
  Stream.next_in = Offered.bytes_begin();
  Stream.avail_in = Offered.size();
  Stream.next_out = reinterpret_cast<Bytef *>(Piece.data());
  Stream.avail_out = Piece.size();
  inflate(&Stream, Z_SYNC_FLUSH);
  Input = Input.drop_front(Offered.size() - Stream.avail_in);
  Piece.resize(Piece.size() - Stream.avail_out);
}

Error streamZipMember(const ZipMember &Member,
                      llvm::function_ref<bool(StringRef)> Take) {
  z_stream Stream = {};
  if (inflateInit2(&Stream, -MAX_WBITS) != Z_OK)
    return makeError("zlib cannot start");
  llvm::scope_exit Finish([&] { inflateEnd(&Stream); });

  StringRef Input = Member.Stored;
  std::string Piece;
  uint32_t CRC = 0;
  for (uint64_t Done = 0; Done < Member.Size; Done += Piece.size()) {
    size_t Wanted = std::min<uint64_t>(Done ? PieceSize : FirstPieceSize,
                                       Member.Size - Done);
    if (Member.IsDeflated) {
      Piece.resize(Wanted);
      inflatePiece(Stream, Input, Piece);
    } else {
      Piece = Input.substr(Done, Wanted);
    }
    if (Piece.empty())
      return damaged("the member does not decompress");
    if (!Take(Piece))
      return Error::success();
    CRC = llvm::crc32(CRC, llvm::arrayRefFromStringRef(Piece));
  }
  return CRC == Member.CRC ? Error::success()
                           : damaged("the member's checksum is wrong");
}

} // namespace spancc
