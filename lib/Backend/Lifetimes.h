// Estimates how many registers each point of a function needs.

#ifndef SPANCC_LIB_BACKEND_LIFETIMES_H
#define SPANCC_LIB_BACKEND_LIFETIMES_H

#include "llvm/ADT/DenseMap.h"
#include "llvm/IR/Instructions.h"
#include <vector>

namespace spancc {

/// With fewer values alive, ptxas has registers enough.
constexpr int Crowded = 56;

/// The registers of a multiprocessor.
constexpr int RegisterFile = 1 << 16;

/// The launch bound of \p F that has this \p Name, or else \p Default.
int readBound(const llvm::Function &F, llvm::StringRef Name, int Default);

/// Where \p U needs its value: for a phi, at the end of the incoming block.
llvm::Instruction *userOf(const llvm::Use &U);

/// Positions number the instructions, with the blocks in reverse post-order.
class Lifetimes {
public:
  explicit Lifetimes(llvm::Function &F);

  llvm::ArrayRef<llvm::Instruction *> order() const { return Order; }
  unsigned position(const llvm::Instruction *I) const {
    return Positions.lookup(I);
  }
  int peak() const;
  /// At how many positions \p I is alive, and how many of them need more than
  /// \p Limit registers.
  struct Extent {
    unsigned Length = 0, Crowded = 0;
  };
  Extent extent(const llvm::Instruction *I, int Limit) const;
  /// The point in the life of \p I that needs the most registers.
  const llvm::Instruction *tightest(const llvm::Instruction *I) const;
  bool isAliveAt(const llvm::Instruction *I,
                 const llvm::Instruction *Point) const;

  /// Keeps \p I alive until \p Point.
  void extend(const llvm::Instruction *I, const llvm::Instruction *Point);
  /// Ends the life of \p I where it begins.
  void clear(const llvm::Instruction *I);
  /// Makes \p I alive as far as its uses need.
  void update(const llvm::Instruction *I);
  /// Gives a new instruction the position of \p Neighbour.
  void place(const llvm::Instruction *I, const llvm::Instruction *Neighbour);

private:
  struct Span {
    unsigned Begin, End;
  };

  void count(Span Part, int Registers);

  std::vector<llvm::Instruction *> Order;
  llvm::DenseMap<const llvm::Instruction *, unsigned> Positions;
  llvm::DenseMap<const llvm::BasicBlock *, Span> Blocks;
  llvm::DenseMap<const llvm::Instruction *,
                 llvm::SmallDenseMap<const llvm::BasicBlock *, Span, 2>>
      Lives;
  std::vector<int> Needed;
};

/// Whether \p V is a kernel's parameter or a place on the stack, which
/// instructions take as they do a constant.
bool isImmediate(const llvm::Value *V);

/// How many of a thread's registers \p I takes.
int registersOf(const llvm::Instruction &I);

} // namespace spancc

#endif
