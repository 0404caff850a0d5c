// The architectures that share a parse. Each is a variant, and a bit of a Mask.

#ifndef SPANCC_LIB_FRONTEND_VARIANTSET_H
#define SPANCC_LIB_FRONTEND_VARIANTSET_H

#include "spancc/Support/Message.h"
#include "llvm/ADT/bit.h"
#include <tuple>

namespace spancc {

using Mask = uint64_t;
constexpr unsigned MostVariants = 63;

struct VariantSet {
  /// Those for which the parse is still right.
  Mask Live = 1;
  /// Why the first of the others was dropped.
  std::string Reason;

  static VariantSet firstOf(size_t Count) { return {(Mask(1) << Count) - 1}; }

  bool has(unsigned Variant) const { return Live >> Variant & 1; }

  /// Fails if that would take the first variant. Even alone, it has a use for
  /// the parse.
  Error drop(Mask Lost, const Twine &Cause) {
    if (!(Lost & Live))
      return Error::success();
    if (Reason.empty())
      Reason = Cause.str();
    bool LosesFirst = Lost >> llvm::countr_zero(Live) & 1;
    Live &= ~Lost;
    return LosesFirst ? makeError(Cause) : Error::success();
  }

  auto fields() { return std::tie(Live, Reason); }
};

} // namespace spancc

#endif
