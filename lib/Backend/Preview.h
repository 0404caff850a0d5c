// Makes guarded loads at an earlier place than the source does, in the same
// trip of a loop or in another.

#ifndef SPANCC_LIB_BACKEND_PREVIEW_H
#define SPANCC_LIB_BACKEND_PREVIEW_H

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"

namespace spancc {

/// The analyses of a function's blocks.
struct Flow {
  explicit Flow(llvm::Function &F);
  llvm::DominatorTree Dominators;
  llvm::LoopInfo Loops;
  /// Whether it has no cycle but those loops.
  bool IsReducible;
};

/// A test, and the answer that it must give.
using Condition = std::pair<llvm::Value *, bool>;

struct GuardedLoad {
  llvm::LoadInst *Load;
  /// The phi of `Test ? Load : 0`, if that is all that uses the load, and its
  /// constant. Otherwise the load itself, and poison.
  llvm::Instruction *Result;
  llvm::Value *IfSkipped;
};

/// Some loads of one block, and the tests on the way there, outermost first.
struct LoadGroup {
  llvm::SmallVector<Condition, 2> Conditions;
  llvm::SmallVector<GuardedLoad, 4> Loads;
};

/// The global loads among \p Work, which is part of a block that \p Top
/// dominates. None if one is volatile, or if several ways lead there.
std::optional<LoadGroup>
findLoads(llvm::iterator_range<llvm::BasicBlock::iterator> Work,
          llvm::BasicBlock *Top, const Flow &Blocks);

/// Computes at one place the indices and tests that come later.
class Preview {
public:
  Preview(llvm::Instruction *Place, const llvm::DominatorTree &Dominators)
      : Place(Place), Dominators(Dominators) {}
  /// Those of the trip of \p L that is entered from \p From.
  Preview(Preview &Now, const llvm::Loop &L, llvm::BasicBlock *From)
      : Place(Now.Place), Dominators(Now.Dominators), Now(&Now), L(&L),
        From(From) {}

  bool knows(llvm::Value *V, unsigned Depth = 0) const;
  bool knows(const LoadGroup &Group) const;
  llvm::Value *get(llvm::Value *V);
  /// A value that is true if \p Wanted is met.
  llvm::Value *meets(Condition Wanted);

  /// Computes the addresses and tests of \p Groups, of which \p Always, if
  /// any, is one more. This leaves the blocks as they are.
  void prepare(llvm::ArrayRef<LoadGroup> Groups, llvm::Value *Always = nullptr);
  /// Then makes their loads, for replaceLoads.
  llvm::SmallVector<llvm::Value *> load();

private:
  llvm::Value *handedOver(llvm::Value *V) const;

  struct Pending {
    llvm::Value *Test;
    llvm::SmallVector<std::pair<GuardedLoad, llvm::Value *>, 4> Loads;
  };

  llvm::Instruction *Place;
  const llvm::DominatorTree &Dominators;
  Preview *Now = nullptr;
  const llvm::Loop *L = nullptr;
  llvm::BasicBlock *From = nullptr;
  llvm::DenseMap<llvm::Value *, llvm::Value *> Copies;
  llvm::SmallVector<Pending> Prepared;
};

/// Has the loads of \p Groups give way to \p Early, one value for each.
void replaceLoads(llvm::ArrayRef<LoadGroup> Groups,
                  llvm::ArrayRef<llvm::Value *> Early);

} // namespace spancc

#endif
