// NVIDIA's container of device images, written and read.

#ifndef SPANCC_OBJECT_FATBINARY_H
#define SPANCC_OBJECT_FATBINARY_H

#include "spancc/Target/TargetList.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/VersionTuple.h"
#include <string>
#include <vector>

namespace spancc {

/// An image to be written.
struct DeviceImage {
  ImageKind Kind = ImageKind::SASS;
  Arch Code;
  /// A cubin, PTX text or, for LTO, spancc's own payload, which nvlink and the
  /// CUDA driver pass over.
  StringRef Bytes;
  /// The ISA of the PTX that it is or came from, as 10 * major + minor.
  unsigned PTXVersion = 0;
  /// For PTX: the ptxas options that the driver's JIT and nvlink are to use.
  std::string AssemblerOptions;
};

/// nvcc's --compress-mode.
enum class CompressMode : uint8_t { Default, None, Speed, Balance, Size };

struct FatBinaryOptions {
  /// Default and Speed give LZ4. Balance and Size give zstd, unless a target's
  /// last driver cannot read it.
  CompressMode Mode = CompressMode::Default;
  /// -Xfatbin -compress-all. Otherwise a cubin is compressed only when it is
  /// relocatable or has debug information, or the mode is Size.
  bool CompressAll = false;
  bool Relocatable = false; ///< -rdc.
  bool Debug = false;       ///< -G.
  /// The source's name, by which `spancc inspect` tells the fat binaries of a
  /// library apart.
  std::string Identifier;
};

Expected<std::string> writeFatBinary(ArrayRef<DeviceImage> Images,
                                     const FatBinaryOptions &Options);

enum class Compression : uint8_t { None, LZ4, Zstd, Other };

/// An image as it lies in a file. It points into the bytes that were read.
struct StoredImage {
  ImageKind Kind = ImageKind::SASS;
  Arch Code; ///< Perhaps newer than the table of architectures.
  /// For LTO: spancc's payload, not NVIDIA's NVVM IR.
  bool IsOurs = false;
  bool Debug = false;
  unsigned PTXVersion = 0; ///< For PTX.
  Compression Method = Compression::None;
  uint64_t Size = 0;       ///< Once decompressed.
  uint64_t StoredSize = 0; ///< With its header.
  StringRef Identifier;
  StringRef AssemblerOptions;
  StringRef Payload;
};

struct FatBinary {
  StringRef Bytes; ///< All of it.
  std::vector<StoredImage> Images;

  TargetList targets() const;
};

bool isFatBinary(StringRef Bytes);

/// The fat binary at the start of \p Bytes. It reads headers alone.
Expected<FatBinary> readFatBinary(StringRef Bytes);

/// Visits each fat binary of a .fatbin file or of a section, where the linker
/// has put them one after another.
Error forEachFatBinary(StringRef Bytes,
                       llvm::function_ref<Error(const FatBinary &)> Visit);

/// The largest image that is decompressed.
constexpr uint64_t MaxImageSize = uint64_t(1) << 30;

/// The image's bytes, decompressed. PTX comes without its closing zero bytes.
Expected<std::string> extractImage(const StoredImage &Image);

} // namespace spancc

#endif
