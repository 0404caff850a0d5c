// A loop over an image's planes reads the same few places in each. One pointer
// goes from plane to plane, and the places stay in 32 bits: one register and
// one instruction for each, where an address of its own takes two of both.

#include "FirstTrip.h"
#include "Lines.h"
#include "Optimizations.h"
#include "Queries.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/Transforms/Utils/ScalarEvolutionExpander.h"

namespace spancc {

using namespace llvm;

namespace {

/// A load, and the widened int that gives its place in a plane.
struct Tap {
  LoadInst *Load;
  CastInst *Place;
  APInt Scale;
};

} // namespace

static std::optional<Tap> findTap(LoadInst &Load) {
  for (auto *Element = dyn_cast<GetElementPtrInst>(Load.getPointerOperand());
       Element;
       Element = dyn_cast<GetElementPtrInst>(Element->getPointerOperand())) {
    SmallMapVector<Value *, APInt, 4> Indices;
    APInt Offset(64, 0);
    if (!Element->collectOffset(Load.getDataLayout(), 64, Indices, Offset))
      break;
    for (auto &[Index, Scale] : Indices)
      if (isa<SExtInst, ZExtInst>(Index) && !isUniform(Index) &&
          Scale.isStrictlyPositive())
        return Tap{&Load, cast<CastInst>(Index), Scale};
  }
  return std::nullopt;
}

/// Counts the places whose distances differ between threads. Others, as the
/// rows of a stencil, are counted from one of them.
static unsigned countPlaces(ArrayRef<Tap> Taps, ScalarEvolution &Evolution) {
  SmallVector<const SCEV *> Places;
  for (const Tap &Next : Taps) {
    const SCEV *Place = Evolution.getTruncateOrZeroExtend(
        Evolution.getSCEV(Next.Place),
        Type::getInt32Ty(Next.Load->getContext()));
    if (none_of(Places, [&](const SCEV *Known) {
          return isUniform(Evolution.getMinusSCEV(Place, Known));
        }))
      Places.push_back(Place);
  }
  return Places.size();
}

bool addPlanePointers(Loop &L, ScalarEvolution &Evolution,
                      const DominatorTree &Dominators) {
  BasicBlock *Preheader = L.getLoopPreheader(), *Latch = L.getLoopLatch();
  LineFinder Finder(L, Evolution);
  // By the start of the first plane, and the distance to the next.
  MapVector<std::pair<const SCEV *, const SCEV *>, SmallVector<Tap>> Images;
  for (BasicBlock *Block : L.blocks())
    for (Instruction &I : *Block) {
      auto *Load = dyn_cast<LoadInst>(&I);
      std::optional<Tap> Found =
          Load && readsGlobal(I) ? findTap(*Load) : std::nullopt;
      // An index that the first trip skips may overflow there.
      if (!Found || (!L.isLoopInvariant(Found->Place) &&
                     !Dominators.dominates(Block, Latch)))
        continue;
      if (auto Planes = Finder.ofAddress(Load->getOperand(0), Found->Place);
          Planes && !isa<SCEVConstant>(Planes->Stride))
        Images[{Planes->First, Planes->Stride}].push_back(*Found);
    }
  constexpr unsigned LeastToShare = 3;
  unsigned Total = 0;
  Images.remove_if([&](const auto &Image) {
    unsigned Places = countPlaces(Image.second, Evolution);
    Total += Places < LeastToShare ? 0 : Places;
    return Places < LeastToShare;
  });
  if (Total <= MaxRunningPointers)
    return false;
  SCEVExpander Expander(Evolution, "");
  for (auto &[Planes, Taps] : Images) {
    auto Expand = [&](const SCEV *Part) {
      return Expander.expandCodeFor(Part, nullptr, Preheader->getTerminator());
    };
    Value *First = Expand(Planes.first);
    PHINode *Plane = addPointer(L, First, Expand(Planes.second));
    for (const Tap &Next : Taps) {
      IRBuilder<> B(Next.Load);
      Type *Item = ArrayType::get(B.getInt8Ty(), Next.Scale.getZExtValue());
      Next.Load->setOperand(
          0, B.CreateGEP(Item, Plane, inFirstTrip(Next.Place, L)));
    }
  }
  return true;
}

} // namespace spancc
