// The layout of a fat binary, as NVIDIA's fatbinary writes it.

#ifndef SPANCC_LIB_OBJECT_FATBINARYFORMAT_H
#define SPANCC_LIB_OBJECT_FATBINARYFORMAT_H

#include "llvm/Support/Endian.h"
#include <cstdint>

namespace spancc::fatbin {

using llvm::support::ulittle16_t;
using llvm::support::ulittle32_t;
using llvm::support::ulittle64_t;

constexpr uint32_t Magic = 0xba55ed50;
constexpr uint16_t FileVersion = 1;
constexpr uint16_t EntryVersion = 0x0101;
constexpr unsigned Alignment = 8;

struct Header {
  ulittle32_t Magic;
  ulittle16_t Version;
  ulittle16_t HeaderSize;
  ulittle64_t EntriesSize;
};

enum EntryKind : uint16_t {
  KindPTX = 1,
  KindCubin = 2,
  KindNVVM = 8,
  /// Ours. NVIDIA's tools pass over a kind that they do not know.
  KindSpanccLTO = 0x4000,
};

enum EntryFlag : uint32_t {
  Flag64Bit = 0x1,
  FlagDebug = 0x2,
  FlagLinux = 0x10,
  FlagZlib = 0x1000,
  FlagLZ4 = 0x2000,
  FlagLZ4Alternative = 0x4000,
  FlagZstd = 0x8000,
  FlagScrambled = 0x10000,
  FlagArchSpecific = 0x100000,
  FlagFamilySpecific = 0x200000,
  /// The options are followed by a copy of the cubin's .nv.compat section.
  FlagCompatibility = 0x1000000,
};

/// Offsets count from the start of the entry. The identifier and the options
/// lie within HeaderSize, and the payload follows.
struct Entry {
  ulittle16_t Kind;
  ulittle16_t Version;
  ulittle32_t HeaderSize;
  ulittle64_t PayloadSize;    ///< With padding.
  ulittle32_t CompressedSize; ///< Without; 0 when not compressed.
  ulittle32_t OptionsOffset;  ///< Of a Span; 0 for none.
  ulittle16_t CodeMinor;      ///< The PTX ISA, or the cubin's ELF ABI.
  ulittle16_t CodeMajor;
  ulittle32_t Arch;
  ulittle32_t IdentifierOffset;
  ulittle32_t IdentifierSize;
  ulittle64_t Flags;
  ulittle64_t ScrambleKey;
  ulittle64_t DecompressedSize; ///< 0 when not compressed.
};

struct Span {
  ulittle32_t Offset;
  ulittle32_t Size;
};

/// What host code hands to the runtime, in the section .nvFatBinSegment.
struct Wrapper {
  ulittle32_t Magic;
  ulittle32_t Version;
  ulittle64_t Data; ///< The address of a Header.
  ulittle64_t Prelinked;
};

constexpr uint32_t WrapperMagic = 0x466243b1;
constexpr uint32_t WrapperOfDeviceLink = 2;

static_assert(sizeof(Header) == 16 && sizeof(Entry) == 64);

} // namespace spancc::fatbin

#endif
