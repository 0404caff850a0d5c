// What several passes ask about the code.

#ifndef SPANCC_LIB_BACKEND_QUERIES_H
#define SPANCC_LIB_BACKEND_QUERIES_H

#include "llvm/ADT/SmallVector.h"

namespace llvm {
class AAResults;
class BasicBlock;
class Function;
class Instruction;
class Loop;
class LoopInfo;
class SCEV;
class ScalarEvolution;
class Value;
} // namespace llvm

namespace spancc {

/// The variables, parameters and loaded pointers that \p Pointer may start
/// from.
llvm::SmallVector<const llvm::Value *, 4> arraysOf(const llvm::Value *Pointer);

/// The NVPTX address space that \p Pointer points into; the generic one if it
/// is not known.
unsigned stateSpaceOf(const llvm::Value *Pointer);

/// Whether \p Address lies at a constant offset in a local variable.
bool isLocalElement(const llvm::Value *Address);

/// Whether \p I loads through a pointer that has the global state space.
bool isGlobalLoad(const llvm::Instruction &I);

/// The same, also before pointers have their state spaces.
bool readsGlobal(const llvm::Instruction &I);

/// Whether \p I loads from shared memory, and is neither volatile nor atomic.
bool isSharedLoad(const llvm::Instruction &I);

/// Whether \p I loads or stores a matrix fragment, at its first operand.
bool isMatrixAccess(const llvm::Instruction &I);

/// Whether \p I loads one from global memory.
bool loadsGlobalFragment(const llvm::Instruction &I);

/// Whether \p I is an `mma` in inline PTX.
bool isMatrixProduct(const llvm::Instruction &I);

/// Whether all the threads of a block get the same \p V.
bool isUniform(const llvm::Value *V, unsigned Depth = 0);
bool isUniform(const llvm::SCEV *Whole);

/// Whether \p V is a multiple of the number of blocks, as a grid's stride is.
bool isGridSize(llvm::Value *V, unsigned Depth = 0);

/// Whether \p L steps by such a stride, and so may well make one trip.
bool stridesByGrid(const llvm::Loop &L);

/// Whether \p I may involve other threads, as a barrier or a shuffle does.
bool isCollective(const llvm::Instruction &I);

/// Whether \p I is a barrier that all threads of a block meet at, as
/// `__syncthreads` is.
bool isAlignedBarrier(const llvm::Instruction &I);

/// Whether \p I may write global memory, or show what another block wrote.
bool mayWriteGlobal(const llvm::Instruction &I);

/// Whether \p I writes memory without ordering any other access.
bool isPlainWrite(const llvm::Instruction &I);

/// Whether two accesses stay apart whichever iterations of \p L make them.
bool areApart(llvm::Value *Read, llvm::Value *Written, const llvm::Loop &L,
              llvm::AAResults &Aliases);

/// Whether \p Arm takes longer than a branch around it, for all its few
/// instructions.
bool isCostly(const llvm::BasicBlock &Arm);

/// Whether \p Block is the arm of a math function's branch around its special
/// cases.
bool holdsSpecialCases(const llvm::BasicBlock *Block);

/// Whether each thread goes through all bodies in the innermost loop \p L.
bool meetsAllBodies(const llvm::Loop &L);

/// Whether one of the \p Loops of \p F is of that kind.
bool hasAllPairs(llvm::Function &F, const llvm::LoopInfo &Loops);

/// Whether \p L is innermost, and feeds an inline `mma` from global memory.
bool multipliesFromGlobal(const llvm::Loop &L);

/// Whether the innermost loop \p L adds products to several sums, which share
/// factors from global memory.
bool fillsRegisterTile(const llvm::Loop &L);

/// Whether \p F is so long that its registers matter more than an instruction.
bool isLarge(const llvm::Function &F);

/// Whether \p L makes fewer than 2^31 trips.
bool tripsFitInt(const llvm::Loop &L, llvm::ScalarEvolution &Evolution);

/// Whether the innermost loop \p L multiplies a counter by a 64-bit stride, as
/// a tensor's accessor does.
bool scalesByWideStrides(const llvm::Loop &L);

/// Whether \p F is a function of libdevice that only returns a number.
bool isMath(const llvm::Function &F);

/// Whether \p I calls such a function.
bool callsMath(const llvm::Instruction &I);

} // namespace spancc

#endif
