// Finds the addresses that move by the same step in each trip of a loop.

#ifndef SPANCC_LIB_BACKEND_LINES_H
#define SPANCC_LIB_BACKEND_LINES_H

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolution.h"

namespace spancc {

/// A number or an address, in 64 bits: First + Stride * iteration.
struct Line {
  const llvm::SCEV *First, *Stride;
};

/// Which of the numbers from before a loop are taken apart. With sums, more
/// lines are found a constant apart; with products too, a row's length apart.
enum class Opening : uint8_t { Nothing, Sums, Products };

/// Sees through the extensions that stop ScalarEvolution: an index that is used
/// has not overflowed anywhere that its flags say it does not.
class LineFinder {
public:
  LineFinder(const llvm::Loop &L, llvm::ScalarEvolution &Evolution,
             Opening Opens = Opening::Nothing)
      : L(L), Evolution(Evolution), Opens(Opens),
        Wide(llvm::Type::getInt64Ty(L.getHeader()->getContext())) {}
  /// The start of the line lacks the first value of the index \p Without.
  std::optional<Line> ofAddress(llvm::Value *Address,
                                llvm::Value *Without = nullptr);

private:
  std::optional<Line> ofIndex(llvm::Value *V, bool Signed, unsigned Depth = 0);
  const llvm::SCEV *ofInvariant(llvm::Value *V, bool Signed);
  Line constant(const llvm::SCEV *Value) {
    return {Value, Evolution.getZero(Wide)};
  }
  Line sum(Line A, Line B) {
    return {Evolution.getAddExpr(A.First, B.First),
            Evolution.getAddExpr(A.Stride, B.Stride)};
  }
  Line product(Line A, const llvm::SCEV *Factor) {
    return {Evolution.getMulExpr(A.First, Factor),
            Evolution.getMulExpr(A.Stride, Factor)};
  }

  const llvm::Loop &L;
  llvm::ScalarEvolution &Evolution;
  Opening Opens;
  llvm::Type *Wide;
};

/// A new pointer that starts at \p First, and adds \p Stride in each trip.
llvm::PHINode *addPointer(const llvm::Loop &L, llvm::Value *First,
                          llvm::Value *Stride);

/// Whether each trip of \p L adds the same to \p Address, which all trips use.
bool advancesEvenly(llvm::Value *Address, const llvm::Loop &L,
                    llvm::ScalarEvolution &Evolution);

} // namespace spancc

#endif
