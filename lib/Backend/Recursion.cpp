// A warp whose threads recurse to different depths comes back in pieces. ptxas
// takes it to be whole: it keeps a loop's counter once for all threads, so that
// each piece counts the others' trips too, and it lets a shuffle wait for none.
// It does not assume that of a function in which parts of a warp may meet.

#include "Optimizations.h"
#include "llvm/ADT/SCCIterator.h"
#include "llvm/Analysis/CallGraph.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InlineAsm.h"

namespace spancc {

using namespace llvm;

/// No thread comes to this meeting, as each is in its own mask.
constexpr StringLiteral Meeting =
    "{ .reg .b32 own; .reg .pred never; mov.b32 own, %lanemask_eq; "
    "setp.eq.b32 never, own, 0; @never bar.warp.sync own; }";

void markRecursions(Module &M) {
  CallGraph Graph(M);
  for (auto Group = scc_begin(&Graph); !Group.isAtEnd(); ++Group) {
    if (!Group.hasCycle())
      continue;
    for (const CallGraphNode *Node : *Group) {
      IRBuilder<> B(M.getContext());
      B.SetInsertPointPastAllocas(Node->getFunction());
      B.CreateCall(InlineAsm::get(FunctionType::get(B.getVoidTy(), false),
                                  Meeting, "", /*hasSideEffects=*/true));
    }
  }
}

} // namespace spancc
