// Our own passes, which make kernels faster without changing their results.

#ifndef SPANCC_LIB_BACKEND_OPTIMIZATIONS_H
#define SPANCC_LIB_BACKEND_OPTIMIZATIONS_H

#include "llvm/Analysis/CGSCCPassManager.h"
#include "llvm/IR/PassManager.h"
#include "llvm/Transforms/Scalar/LoopPassManager.h"

namespace llvm {
class AAManager;
class MachineFunction;
class TargetMachine;
} // namespace llvm

namespace spancc {

/// Tells the code generator that \p Pointer points into \p Space, by casts that
/// go \p Before its uses.
void assumeSpace(llvm::Value &Pointer, unsigned Space,
                 llvm::Instruction *Before);

/// Has \p All keep shared variables apart from global memory.
void addStateSpaces(llvm::AAManager &All,
                    llvm::FunctionAnalysisManager &Analyses);

/// Registers alias analyses by which no access passes a barrier or a fence.
void registerAliasAnalyses(llvm::FunctionAnalysisManager &Analyses,
                           llvm::TargetMachine &Machine);

/// Does the same for the code generator, which has analyses of its own.
void protectBarriers(llvm::Module &M);

/// Keeps ptxas from taking a warp to be together after a recursion.
void markRecursions(llvm::Module &M);

/// The passes that relate addresses take `P[short(I + 1)]` to follow `P[I]`,
/// though the index may wrap. This hides such indices from them.
void hideShortIndices(llvm::Function &F);

/// Where the vectoriser cannot prove how far two addresses lie apart, it
/// guesses from their widened indices, even if their elements differ in size.
/// Adding zero to such an index stops the guess, and hides nothing from a
/// proof.
void veilWidenedIndices(llvm::Function &F);
void unveilIndices(llvm::Function &F);

/// Adds the parts of an index in the order that costs the GPU least.
void reorderSums(llvm::Function &F);

/// Keeps each step of a linear generator of random numbers to one instruction.
void chainGenerators(llvm::Function &F);

/// Issues first the read-only loads of items that each have a guard and a
/// store.
void gatherItems(llvm::Function &F);

/// Makes one call of a function that both arms of a branch end with.
struct TwinCallsPass : llvm::PassInfoMixin<TwinCallsPass> {
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &Analyses);
};

/// Copies an n-body loop for the trips that `J != I` cannot skip. The loops
/// must be in LCSSA form.
struct OwnTripsPass : llvm::PassInfoMixin<OwnTripsPass> {
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &Analyses);
};

/// Marks a kernel that InteriorsPass has changed.
constexpr llvm::StringLiteral HasInteriors = "spancc-has-interiors";

/// Copies a filter's loop for the warps that are away from the edges. The loops
/// must be in LCSSA form.
struct InteriorsPass : llvm::PassInfoMixin<InteriorsPass> {
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &Analyses);
};

/// Joins the phis that carry the same value round a loop.
struct TwinPhisPass : llvm::PassInfoMixin<TwinPhisPass> {
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &Analyses);
};

/// Reads in each arm the struct that is chosen from memory or a variable.
struct ChosenStructsPass : llvm::PassInfoMixin<ChosenStructsPass> {
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &Analyses);
};

/// Replaces a best value and its place by moves, where LLVM chooses each.
void moveRecords(llvm::Function &F);

/// Makes a thread's neighbouring accesses as one, if a test finds them aligned.
void tryVectors(llvm::Function &F);

/// Has each thread read a large `__constant__` table for itself.
void walkConstantsByThread(llvm::Function &F);

/// Computes an address once where several branches each did.
void shareAddresses(llvm::Function &F);

/// Gives two guarded neighbours, as an interpolation reads, one address.
void shareNeighbours(llvm::Function &F);

/// Undoes codegenprepare's choice to hold only the 64-bit form of an index, and
/// to cut it anew in each block.
void keepIndicesNarrow(llvm::Function &F);

/// Moves under `if (threadIdx.x == 0)` the shared loads that only it needs.
void sinkToLoneThreads(llvm::Function &F);

/// Counts the addresses of a stencil's points from that of its centre.
void countFromCentres(llvm::Function &F);

/// Counts each address of an unrolled walk over rows from the one before.
void countAlongRuns(llvm::Function &F);

/// Widens a value after a branch instead of in its arms.
void narrowPhis(llvm::Function &F);

/// Hands bytes and halves on from a branch in the words they were loaded in.
void packPhis(llvm::Function &F);

/// Converts 128-bit integers to floating point without a branch.
void expandLongConversions(llvm::Function &F);

/// Converts bytes and shorts to `float` by way of a word.
void convertFromWords(llvm::Function &F);

/// Keeps loaded bytes and shorts in words, where they are widened anyway.
void widenSmallIntegers(llvm::Function &F);

/// Does in words the arithmetic that LLVM would do in bytes and shorts.
void keepArithmeticInWords(llvm::Function &F);

/// Reads the fields of a word in the ways that cost ptxas least.
void respellBitFields(llvm::Function &F);

/// Makes one instruction of a sum's four products of bytes.
void joinByteProducts(llvm::Function &F);

/// Tests `First + 32`, `First + 64` and so on by the room left before the
/// bound.
void testMargins(llvm::Function &F);

/// Frees the tests of a long run of guarded loads while the loads are under
/// way.
void splitGuardedLoads(llvm::Function &F);

/// Gives a loop's remainder counters of its own.
void separateCounters(llvm::Function &F);

/// Hides \p Operand from LLVM, until dropAnchors.
void anchor(llvm::Use &Operand);
void dropAnchors(llvm::Function &F);

/// Keeps costly arithmetic in its arm of a branch.
void anchorCostlyArms(llvm::Function &F);

/// Keeps a product under the guard of the sum that it is to be fused with.
void anchorProducts(llvm::Function &F);

/// Keeps an `if` from making a switch with the one before it.
void anchorSecondTests(llvm::Function &F);

/// Marks the math library's branches around several special cases.
struct SpecialCasesPass : llvm::PassInfoMixin<SpecialCasesPass> {
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &Analyses);
};

/// Keeps those cases under their branch.
void anchorSpecialCases(llvm::Function &F);

/// Takes a 64-bit number's remainder by a small constant in 32 bits.
void narrowRemainders(llvm::Function &F);

/// Copies once the parts of a matrix that are loaded into scattered registers.
void pairMatrixOperands(llvm::Function &F);

/// Lets `powf` pass its special cases with one test.
void shortenPowers(llvm::Module &M);

/// Shortens the 32-bit divisions by what all threads have alike.
void expandSizeDivisions(llvm::Function &F);

/// Marks a branch whose arm all trips of a loop take, but for one.
constexpr llvm::StringLiteral SkipsOneTrip = "spancc.skips-one-trip";

/// Leaves under such a branch only the loads and the results.
void shortenRareSkips(llvm::Function &F);

/// Shares a divisor's reciprocal between exact floating-point divisions.
void shareReciprocals(llvm::Function &F);

/// Leads a failed `assert` back to the code after it.
void rejoinAssertions(llvm::Function &F);

/// Issues loads before the branches that would hold them back.
void hoistLoads(llvm::Function &F);

/// Lets two calls of `exp` in double overlap.
void pairSeries(llvm::Function &F);

/// Loads a loop's next tile while the block works on this one.
void loadNextTiles(llvm::Function &F);

/// Lets the guarded loads of a tile's halo overlap.
void gatherHalos(llvm::Function &F);

/// Has the L2 cache fetch whole lines for the loads that read along an array.
/// LLVM has no such hint, so the loads are marked, their instructions labelled,
/// and the labels replaced in the PTX.
void markWholeLines(llvm::Function &F);
void labelWholeLines(llvm::MachineFunction &F);
std::string hintWholeLines(llvm::StringRef PTX);

/// Has each block fetch into the L2 cache what a later one will read.
void fetchForLaterBlocks(llvm::Function &F);

/// Has each trip of a grid-stride loop do so for the next.
void fetchForNextTrips(llvm::Function &F);

/// Makes one jump of each `break`, `continue` and `return`, as clang emits
/// them.
void shortenScopeExits(llvm::Function &F);

/// Takes both halves of a word in the form in which ptxas pairs them.
void unpackLowHalves(llvm::MachineFunction &F);

/// Adds up the shared addresses of inline PTX in a loop in the cheapest order.
void regroupAssemblyAddresses(llvm::Function &F);

/// Marks a kernel that gains from more registers than ptxas would take.
void askForRoom(llvm::Function &F);

/// Reads the constants of double arithmetic from a table.
std::string tabulateCoefficients(const llvm::Module &M, llvm::StringRef PTX);

/// Puts `++Count` back under its guard.
void sinkGuardedCounts(llvm::Function &F);

/// Keeps the branch around a step that few of a block's warps take.
void letIdleWarpsBranch(llvm::Function &F);

/// Drops the stack slots that are only written, as is the unused part of a
/// struct parameter that a kernel changes.
void dropUnreadLocals(llvm::Function &F);

/// Lets ptxas keep in registers the arrays that only loads index freely.
/// nameStackSlots must follow, on the PTX.
void prepareLocalArrays(llvm::Function &F);
std::string nameStackSlots(const llvm::Module &M, llvm::StringRef PTX);

/// Keeps a choice by `A && B` from becoming two choices.
void keepTestsJoined(llvm::Function &F);

/// Keeps ptxas from making jump tables of short switches.
void narrowSwitches(llvm::Function &F);

/// Does not shift down the bits that inline PTX only tests.
void testBitsInPlace(llvm::Function &F);

/// Unmarks the guarded read-only loads that come before all stores. ptxas would
/// move each down to its own store, and wait for one after another.
void pinEarlyLoads(llvm::Function &F);

/// Takes the 32-bit form of each 64-bit division out of its branch.
void hoistShortDivisions(llvm::Function &F);

/// Finds the `__restrict__` variables of \p F, which is as clang wrote it. If
/// there are any, scopeRestrictLocals must follow once they are values, and
/// before \p F is inlined.
bool encloseRestrictLocals(llvm::Function &F);
void scopeRestrictLocals(llvm::Function &F);

/// Keeps two passes of the code generator off the large and the crowded
/// functions of \p M.
void spareLargeFunctions(llvm::Module &M);

/// Gives \p M the data layout with 32-bit shared addresses, if it can have it.
bool shortenPointers(llvm::Module &M);

/// Gives loads and stores of matrix fragments the state space of their address.
struct MatrixAddressesPass : llvm::PassInfoMixin<MatrixAddressesPass> {
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &Analyses);
};

/// Inlines the functions that must be, ahead of the rest of the pipeline.
struct FlattenPass : llvm::PassInfoMixin<FlattenPass> {
  llvm::PreservedAnalyses run(llvm::Module &M,
                              llvm::ModuleAnalysisManager &Analyses);
};

/// Marks the calls that LLVM's next pass is to inline, whatever their size.
struct ChooseInliningPass : llvm::PassInfoMixin<ChooseInliningPass> {
  llvm::PreservedAnalyses run(llvm::LazyCallGraph::SCC &Callers,
                              llvm::CGSCCAnalysisManager &Analyses,
                              llvm::LazyCallGraph &Graph,
                              llvm::CGSCCUpdateResult &Updates);
};

/// Keeps a local array in registers through a loop that needs no address of it.
struct ArraysInLoopsPass : llvm::PassInfoMixin<ArraysInLoopsPass> {
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &Analyses);
};

/// Gives back their 32 bits to the divisions that LLVM has just narrowed.
struct WideDivisionsPass : llvm::PassInfoMixin<WideDivisionsPass> {
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &Analyses);
};

/// Divides 128-bit integers by words.
struct LongDivisionsPass : llvm::PassInfoMixin<LongDivisionsPass> {
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &Analyses);
};

/// Turns integers that hold 16-bit numbers into vectors.
struct HalvesPass : llvm::PassInfoMixin<HalvesPass> {
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &Analyses);
};

/// Evaluates the intrinsics that split or join a constant double.
struct DoubleWordsPass : llvm::PassInfoMixin<DoubleWordsPass> {
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &Analyses);
};

/// Takes constants out of quotients, so that one division serves several.
struct QuotientsPass : llvm::PassInfoMixin<QuotientsPass> {
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &Analyses);
};

/// Makes choices of a switch or branch whose arms are short.
struct ShortArmsPass : llvm::PassInfoMixin<ShortArmsPass> {
  explicit ShortArmsPass(bool IsLast) : IsLast(IsLast) {}
  /// Until then it leaves branches, and switches that may become tables.
  bool IsLast;
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &Analyses);
};

/// Drops `volatile` from the accesses of local variables.
struct VolatileLocalsPass : llvm::PassInfoMixin<VolatileLocalsPass> {
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &Analyses);
};

/// Swaps values by choices instead of a branch.
struct SwapsPass : llvm::PassInfoMixin<SwapsPass> {
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &Analyses);
};

/// Keeps a sum in memory in a register, if its loop turns out not to read it
/// under another name.
struct AccumulatorsPass : llvm::PassInfoMixin<AccumulatorsPass> {
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &Analyses);
};

/// Hands what a trip stores to the next one's load in a register.
struct CarriedStoresPass : llvm::PassInfoMixin<CarriedStoresPass> {
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &Analyses);
};

/// Gives accesses to variables the alignment that their addresses imply.
struct VariableAlignmentPass : llvm::PassInfoMixin<VariableAlignmentPass> {
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &Analyses);
};

/// Says which inline PTX and intrinsics return, and which involve other
/// threads.
struct CallEffectsPass : llvm::PassInfoMixin<CallEffectsPass> {
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &Analyses);
};

/// Marks the loops that LLVM's next pass is to unroll completely.
struct ChooseFullUnrollingPass : llvm::PassInfoMixin<ChooseFullUnrollingPass> {
  llvm::PreservedAnalyses run(llvm::Loop &L, llvm::LoopAnalysisManager &Loops,
                              llvm::LoopStandardAnalysisResults &Analyses,
                              llvm::LPMUpdater &Updater);
};

/// Counts the trips of a loop that clears one bit in each, without the loop.
struct BitCountsPass : llvm::PassInfoMixin<BitCountsPass> {
  llvm::PreservedAnalyses run(llvm::Loop &L, llvm::LoopAnalysisManager &Loops,
                              llvm::LoopStandardAnalysisResults &Analyses,
                              llvm::LPMUpdater &Updater);
};

/// LLVM's LICM, which must leave the order of an index's sum alone.
struct LoopInvariantsPass : llvm::PassInfoMixin<LoopInvariantsPass> {
  explicit LoopInvariantsPass(bool Speculates = true, bool KeepsSums = true)
      : Speculates(Speculates), KeepsSums(KeepsSums) {}
  llvm::PreservedAnalyses run(llvm::Loop &L, llvm::LoopAnalysisManager &Loops,
                              llvm::LoopStandardAnalysisResults &Analyses,
                              llvm::LPMUpdater &Updater);
  bool Speculates, KeepsSums;
};

/// Ends \p L, which is unrolled by \p Count, with `<`. Unless \p TripsFit, it
/// only marks the test for startLoopsOver, as LLVM would undo that one's work.
void countUpToLimit(const llvm::Loop &L, unsigned Count, bool TripsFit);
constexpr llvm::StringLiteral MayStartOver = "spancc.may-start-over";
void startLoopsOver(llvm::Function &F);

/// Replaces the addresses that advance evenly in \p L by pointers that do.
void addRunningPointers(llvm::Loop &L, llvm::ScalarEvolution &Evolution,
                        const llvm::DominatorTree &Dominators);

/// How many arrays of a loop get a pointer of their own, as a rule. Each takes
/// two registers, where the indices may have shared one.
constexpr unsigned MaxRunningPointers = 4;

/// Has the loads from scattered places of a plane share a pointer that goes
/// through the planes. Returns whether \p L has such loads.
bool addPlanePointers(llvm::Loop &L, llvm::ScalarEvolution &Evolution,
                      const llvm::DominatorTree &Dominators);

/// Has the copies of `N - 1 - K` in an unrolled loop differ by constants.
void offsetReversals(llvm::Function &F);

/// Loads before a branch what both of its arms load.
void hoistTwinLoads(llvm::Function &F);

/// Ends a clamp between zero and a bound with its maximum.
void clampAtZeroLast(llvm::Function &F);

/// Computes cheap values again where holding them would take too many
/// registers.
void recomputeValues(llvm::Function &F);

/// Has libdevice's `sincos` linked and kept for MathCallsPass, if it may serve.
void requestSincos(llvm::Module &M);

/// Replaces calls of the math library on constants by their results. Under
/// \p FastMath, the approximate functions stand for the exact ones.
void evaluateMath(llvm::Function &F, bool FastMath);

/// Moves calls of the math library out of loops, and joins sines and cosines.
struct MathCallsPass : llvm::PassInfoMixin<MathCallsPass> {
  explicit MathCallsPass(bool FastMath) : FastMath(FastMath) {}
  llvm::PreservedAnalyses run(llvm::Module &M,
                              llvm::ModuleAnalysisManager &Analyses);
  bool FastMath;
};

/// Keeps a local array of a few elements in registers, whatever its indices.
struct TinyArraysPass : llvm::PassInfoMixin<TinyArraysPass> {
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &Analyses);
};

/// Makes one branch of `if (Up ? A > B : A < B)`.
struct EitherTestsPass : llvm::PassInfoMixin<EitherTestsPass> {
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &Analyses);
};

/// Gives a function's pointers the state space that all its calls pass.
struct PassedSpacesPass : llvm::PassInfoMixin<PassedSpacesPass> {
  llvm::PreservedAnalyses run(llvm::Module &M,
                              llvm::ModuleAnalysisManager &Analyses);
};

/// Joins the arms of consecutive branches on one condition.
struct RepeatedGuardsPass : llvm::PassInfoMixin<RepeatedGuardsPass> {
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &Analyses);
};

/// Merges equal calls of a function that writes nothing. Once inlined, their
/// branches would keep them apart.
struct EqualCallsPass : llvm::PassInfoMixin<EqualCallsPass> {
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &Analyses);
};

/// GVN, less the arithmetic that it moves into the arms of a branch.
struct ValueNumberingPass : llvm::PassInfoMixin<ValueNumberingPass> {
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &Analyses);
};

/// Replaces each phi of equal values by their arithmetic.
struct EqualPhisPass : llvm::PassInfoMixin<EqualPhisPass> {
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &Analyses);
};

/// Marks the loads through `__restrict__` that nothing in the kernel changes.
struct ReadOnlyLoadsPass : llvm::PassInfoMixin<ReadOnlyLoadsPass> {
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &Analyses);
};

/// Gives a kernel's pointers from memory the global state space, where they can
/// have no other.
struct GlobalPointersPass : llvm::PassInfoMixin<GlobalPointersPass> {
  llvm::PreservedAnalyses run(llvm::Module &M,
                              llvm::ModuleAnalysisManager &Analyses);
};

/// Takes the tests that all threads answer alike out of loops.
struct UnswitchingPass : llvm::PassInfoMixin<UnswitchingPass> {
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &Analyses);
};

/// Gets local arrays into registers that only a store through a phi keeps out.
struct ChosenStoresPass : llvm::PassInfoMixin<ChosenStoresPass> {
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &Analyses);
};

/// Drops the index of a local array that leaves it no choice.
struct OnlyElementsPass : llvm::PassInfoMixin<OnlyElementsPass> {
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &Analyses);
};

/// Clears the way for joining two tests that guard one block.
struct NestedGuardsPass : llvm::PassInfoMixin<NestedGuardsPass> {
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &Analyses);
};

/// Joins some iterations of the loops that are left.
struct PartialUnrollingPass : llvm::PassInfoMixin<PartialUnrollingPass> {
  explicit PartialUnrollingPass(bool HasFreeThreads)
      : HasFreeThreads(HasFreeThreads) {}
  /// Whether the GPU schedules the threads of a warp on their own.
  bool HasFreeThreads;
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &Analyses);
};

/// Gives loops the counters and branches that ptxas handles best.
struct LoopShapePass : llvm::PassInfoMixin<LoopShapePass> {
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &Analyses);
};

/// Of two products that are added, has the one fused that nvcc fuses. It comes
/// before loops are copied, so that all copies round alike.
struct ProductOrderPass : llvm::PassInfoMixin<ProductOrderPass> {
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &Analyses);
};

/// Prepares floating-point code for the instructions that nvcc would choose.
struct FloatSelectionPass : llvm::PassInfoMixin<FloatSelectionPass> {
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &Analyses);
};

/// Tests both ends of a range with one comparison.
struct BoundsChecksPass : llvm::PassInfoMixin<BoundsChecksPass> {
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &Analyses);
};

/// Adds the constants last to an unrolled counter and the start of its tile.
struct TileCountersPass : llvm::PassInfoMixin<TileCountersPass> {
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &);
};

/// Tests `J + 1 == Self`, `J + 2 == Self` and so on by `Self - J`.
void testDifferences(llvm::Function &F);

/// Avoids the slow conversions of integers to floating point.
struct ConversionsPass : llvm::PassInfoMixin<ConversionsPass> {
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &Analyses);
};

/// Lets the last element of an aligned run share the others' address.
struct LastOffsetsPass : llvm::PassInfoMixin<LastOffsetsPass> {
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &Analyses);
};

/// Keeps it known that `N - 1 - K` does not overflow.
struct ReversalsPass : llvm::PassInfoMixin<ReversalsPass> {
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &Analyses);
};

/// Selects the instruction for a sum of absolute differences.
struct DistancesPass : llvm::PassInfoMixin<DistancesPass> {
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &Analyses);
};

/// Joins the accesses of an arm whose twin makes them with less alignment.
struct VectorArmsPass : llvm::PassInfoMixin<VectorArmsPass> {
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &Analyses);
};

/// Gives accesses the alignment of the reference that they go through.
struct ReferenceAlignmentPass : llvm::PassInfoMixin<ReferenceAlignmentPass> {
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &Analyses);
};
void alignByReferences(llvm::Function &F);

/// Turns copies and fills of a known size into loads and stores.
struct CopiesPass : llvm::PassInfoMixin<CopiesPass> {
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &Analyses);
};

/// Does that early for the unused fields of a vector, before LLVM moves their
/// copy away from the other fields' accesses.
struct LeftoverCopiesPass : llvm::PassInfoMixin<LeftoverCopiesPass> {
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &Analyses);
};

/// Runs several iterations of a strided loop at once, all their loads first.
struct BatchLoadsPass : llvm::PassInfoMixin<BatchLoadsPass> {
  llvm::PreservedAnalyses run(llvm::Module &M,
                              llvm::ModuleAnalysisManager &Analyses);
};

/// Turns a 64-bit division by what a loop does not change into a product.
struct InvariantDivisionPass : llvm::PassInfoMixin<InvariantDivisionPass> {
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &Analyses);
};

/// Ends a loop over `J <= Last` in a way whose trips LLVM can count.
struct InclusiveBoundsPass : llvm::PassInfoMixin<InclusiveBoundsPass> {
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &Analyses);
};

/// Compares a loop's int with an int, where its bound has 64 bits.
struct WideBoundsPass : llvm::PassInfoMixin<WideBoundsPass> {
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &Analyses);
};

/// Widens a loop's `short` or `char` to the type of its bound.
struct ShortCountersPass : llvm::PassInfoMixin<ShortCountersPass> {
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &Analyses);
};

/// Accesses the members of a small local union as integers, for SROA.
struct UnionsPass : llvm::PassInfoMixin<UnionsPass> {
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &Analyses);
};

/// Runs \p Inner, which may speculate and join tests, but not anchored ones.
struct AnchoredPass : llvm::PassInfoMixin<AnchoredPass> {
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &Analyses);
  llvm::FunctionPassManager Inner;
};

/// Makes before a loop the guarded loads that all its trips would make alike.
struct GuardedInvariantsPass : llvm::PassInfoMixin<GuardedInvariantsPass> {
  explicit GuardedInvariantsPass(bool BeforeUnrolling)
      : BeforeUnrolling(BeforeUnrolling) {}
  /// Then it leaves divisions, and loops without a constant bound, for later.
  bool BeforeUnrolling;
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &Analyses);
};

/// Drops the handling of subnormal arguments where there cannot be one.
struct NormalArgumentsPass : llvm::PassInfoMixin<NormalArgumentsPass> {
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &Analyses);
};

} // namespace spancc

#endif
