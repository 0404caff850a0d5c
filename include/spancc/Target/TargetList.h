// The images that a command asks for, or that a binary holds.

#ifndef SPANCC_TARGET_TARGETLIST_H
#define SPANCC_TARGET_TARGETLIST_H

#include "spancc/Target/Arch.h"
#include <optional>
#include <string>
#include <vector>

namespace spancc {

enum class ImageKind : uint8_t {
  SASS, ///< sm_86: a cubin.
  PTX,  ///< compute_86.
  LTO,  ///< lto_86: IR for the device link.
};

/// One image, as in `-gencode arch=Virtual,code=Code`.
struct CodeTarget {
  ImageKind Kind = ImageKind::SASS;
  Arch Code;    ///< What the image is for.
  Arch Virtual; ///< What the source is compiled as; sets __CUDA_ARCH__.

  static CodeTarget sass(Arch A) { return {ImageKind::SASS, A, A}; }
  static CodeTarget ptx(Arch A) { return {ImageKind::PTX, A, A}; }
  static CodeTarget lto(Arch A) { return {ImageKind::LTO, A, A}; }

  /// "sm_86", "compute_86" or "lto_86".
  std::string name() const;

  friend auto operator<=>(const CodeTarget &, const CodeTarget &) = default;
};

/// A set of images: SASS, then PTX, then LTO, each ascending.
class TargetList {
public:
  TargetList() = default;
  TargetList(std::initializer_list<CodeTarget> Targets);

  void add(CodeTarget Target);
  void add(const TargetList &Other);

  bool empty() const { return Targets.empty(); }
  size_t size() const { return Targets.size(); }
  auto begin() const { return Targets.begin(); }
  auto end() const { return Targets.end(); }

  /// Whether it has an image of that kind for \p Code.
  bool contains(ImageKind Kind, Arch Code) const;

  /// The architectures that each need a device pass, ascending.
  std::vector<Arch> virtualArchs() const;

  /// The name of each image, once.
  std::vector<std::string> names() const;

  /// "sm_80 sm_86 compute_86".
  std::string str() const;

  friend bool operator==(const TargetList &, const TargetList &) = default;

private:
  std::vector<CodeTarget> Targets;
};

/// For TORCH_CUDA_ARCH_LIST: "8.0;8.6+PTX". That grammar
/// cannot ask for PTX alone, so such an entry gains SASS.
std::string formatForTorch(const TargetList &List);

/// For CUDAARCHS: "80-real;86".
std::string formatForCMake(const TargetList &List);

/// One "-gencode=arch=compute_80,code=sm_80" per image.
std::vector<std::string> formatAsGencode(const TargetList &List);

} // namespace spancc

#endif
