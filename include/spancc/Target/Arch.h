// One GPU architecture, such as sm_90a.

#ifndef SPANCC_TARGET_ARCH_H
#define SPANCC_TARGET_ARCH_H

#include "spancc/Support/LLVM.h"
#include <compare>
#include <cstdint>
#include <string>

namespace spancc {

/// Which GPUs the code for an architecture may rely on.
enum class ArchScope : uint8_t {
  Portable, ///< sm_100: this and later GPUs.
  Family,   ///< sm_100f: this and later GPUs of the same family.
  Specific, ///< sm_100a: this GPU alone.
};

struct Arch {
  unsigned Number = 0; ///< 86 for sm_86.
  ArchScope Scope = ArchScope::Portable;

  /// "90a".
  std::string str() const;
  /// "9.0a".
  std::string dottedName() const;
  /// "sm_90a".
  std::string realName() const { return "sm_" + str(); }
  /// "compute_90a".
  std::string virtualName() const { return "compute_" + str(); }

  friend auto operator<=>(const Arch &, const Arch &) = default;
};

/// The first PTX ISA that has \p A as a target, as 10 * major + minor.
unsigned firstPTXVersion(Arch A);

} // namespace spancc

#endif
