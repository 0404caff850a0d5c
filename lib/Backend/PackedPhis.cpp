// After `if (I < N) load(Halves)`, LLVM hands on each half by itself. That
// takes a register and two instructions for each, which wait for the load
// inside the branch. The words that were loaded take none.

#include "Optimizations.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/Local.h"
#include <map>

namespace spancc {

using namespace llvm;
using namespace llvm::PatternMatch;

constexpr unsigned WordBits = 32;

namespace {

/// For each predecessor the vector that a phi's value is in, or null for a
/// constant; and which word of the vectors it is in.
using Source = std::pair<SmallVector<Value *, 2>, uint64_t>;

} // namespace

/// Where \p Phi takes its values from, and their place in the word.
static std::optional<std::pair<Source, uint64_t>> findSource(PHINode &Phi) {
  unsigned Bits = Phi.getType()->getPrimitiveSizeInBits();
  if (Phi.getType()->isVectorTy() || (Bits != 8 && Bits != 16))
    return std::nullopt;
  SmallVector<Value *, 2> Vectors;
  std::optional<uint64_t> Place;
  for (BasicBlock *Before : predecessors(Phi.getParent())) {
    Value *V = Phi.getIncomingValueForBlock(Before), *Vector = nullptr;
    if (uint64_t Index = 0;
        match(V, m_ExtractElt(m_Value(Vector), m_ConstantInt(Index))) &&
        isa<LoadInst>(Vector) && Place.value_or(Index) == Index &&
        Vector->getType()->getPrimitiveSizeInBits() % WordBits == 0)
      Place = Index;
    else if (!isa<ConstantInt, ConstantFP, UndefValue>(V))
      return std::nullopt;
    Vectors.push_back(Vector);
  }
  if (!Place)
    return std::nullopt;
  unsigned PerWord = WordBits / Bits;
  return {{{Vectors, *Place / PerWord}, *Place % PerWord}};
}

/// Replaces \p Parts, which fill a word, by one phi.
static void pack(ArrayRef<PHINode *> Parts, const Source &From) {
  BasicBlock *Join = Parts.front()->getParent();
  Type *Part = Parts.front()->getType();
  unsigned Width = Part->getPrimitiveSizeInBits();
  IRBuilder<> B(Parts.front());
  PHINode *Word = B.CreatePHI(B.getInt32Ty(), From.first.size());
  for (auto [Before, Vector] : zip(predecessors(Join), From.first)) {
    B.SetInsertPoint(Before->getTerminator());
    if (int Known = Word->getBasicBlockIndex(Before); Known >= 0) {
      Word->addIncoming(Word->getIncomingValue(Known), Before);
    } else if (Vector) {
      Type *Words = FixedVectorType::get(
          Word->getType(),
          Vector->getType()->getPrimitiveSizeInBits() / WordBits);
      Word->addIncoming(
          B.CreateExtractElement(B.CreateBitCast(Vector, Words), From.second),
          Before);
    } else {
      APInt Bits(WordBits, 0);
      for (auto [Place, Phi] : enumerate(Parts))
        if (auto *Number = dyn_cast<ConstantInt>(B.CreateBitCast(
                Phi->getIncomingValueForBlock(Before), B.getIntNTy(Width))))
          Bits.insertBits(Number->getValue(), Place * Width);
      Word->addIncoming(B.getInt(Bits), Before);
    }
  }
  B.SetInsertPoint(Join->getFirstInsertionPt());
  Value *All = B.CreateBitCast(Word, FixedVectorType::get(Part, Parts.size()));
  for (auto [Place, Phi] : enumerate(Parts))
    Phi->replaceAllUsesWith(B.CreateExtractElement(All, Place));
}

void packPhis(Function &F) {
  SmallVector<WeakTrackingVH> Unused;
  for (BasicBlock &Join : F) {
    MapVector<Source, SmallVector<PHINode *, 4>, std::map<Source, unsigned>>
        Words;
    for (PHINode &Phi : Join.phis())
      if (auto Found = findSource(Phi)) {
        auto &Parts = Words[Found->first];
        Parts.resize(WordBits / Phi.getType()->getPrimitiveSizeInBits());
        Parts[Found->second] = &Phi;
      }
    for (auto &[From, Parts] : Words)
      if (!is_contained(Parts, nullptr)) {
        pack(Parts, From);
        append_range(Unused, Parts);
      }
  }
  RecursivelyDeleteTriviallyDeadInstructionsPermissive(Unused);
}

} // namespace spancc
