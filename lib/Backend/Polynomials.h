// An address with all its sums and products multiplied out, so that two can be
// compared however the source spells them.

#ifndef SPANCC_LIB_BACKEND_POLYNOMIALS_H
#define SPANCC_LIB_BACKEND_POLYNOMIALS_H

#include "llvm/IR/IRBuilder.h"
#include <map>

namespace spancc {

/// The sorted numbers of some factors. It is empty for a constant.
using Monomial = llvm::SmallVector<unsigned, 3>;

/// Each monomial's coefficient, modulo 2^64. None is zero.
using Polynomial = std::map<Monomial, uint64_t>;

/// Adds \p Factor times \p More to \p Sum.
void addMultiple(Polynomial &Sum, const Polynomial &More, uint64_t Factor);

/// How a value gets the width of an address.
enum class Widening : uint8_t { None, Signed, Unsigned };
using Widened = std::pair<llvm::Value *, Widening>;

/// Whether \p V is arithmetic that gives the same if its operands are widened.
bool widensExactly(llvm::Value *V, Widening How);

/// The results hold wherever the access is made, as no index then overflows.
class Expander {
public:
  explicit Expander(const llvm::DataLayout &Layout) : Layout(Layout) {}

  /// The pointer that the 64-bit \p Address starts from, and the bytes since.
  std::pair<llvm::Value *, Polynomial> expand(llvm::Value *Address);
  Widened factor(unsigned Number) const { return Factors[Number]; }
  /// Multiplies \p Term out in 64 bits.
  llvm::Value *emit(llvm::IRBuilderBase &B, const Monomial &Term) const;

private:
  Polynomial expand(Widened Index, unsigned Depth);
  std::optional<Polynomial> expandRemainder(Widened Index, unsigned Depth);
  std::optional<Polynomial> takeApart(Widened Index, unsigned Depth);

  const llvm::DataLayout &Layout;
  llvm::SmallVector<Widened> Factors;
  llvm::DenseMap<Widened, Polynomial> Known;
};

} // namespace spancc

#endif
