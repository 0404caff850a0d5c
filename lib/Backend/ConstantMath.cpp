// nvcc has the host compute `log(2.0)` or `pow(2.0, 23.0)`, and gets a result
// that libdevice may miss by a unit. LLVM evaluates libdevice's steps only up
// to the first approximate instruction, and leaves the rest to each thread.

#include "Optimizations.h"
#include "Queries.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Analysis/InstructionSimplify.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Instructions.h"
#include <cmath>

namespace spancc {

using namespace llvm;

/// Only the functions that nvcc evaluates, as the others must round as they do
/// on the GPU.
static std::optional<double> evaluate(StringRef Name, ArrayRef<double> Of) {
  static const StringMap<double (*)(double)> Unary = {
      {"acos", std::acos}, {"asin", std::asin}, {"atan", std::atan},
      {"cos", std::cos},   {"cosh", std::cosh}, {"exp", std::exp},
      {"exp2", std::exp2}, {"log", std::log},   {"log10", std::log10},
      {"sin", std::sin},   {"sinh", std::sinh}, {"sqrt", std::sqrt},
      {"tan", std::tan},   {"tanh", std::tanh}};
  static const StringMap<double (*)(double, double)> Binary = {
      {"atan2", std::atan2}, {"fmod", std::fmod}, {"pow", std::pow}};
  if (auto *Function = Unary.lookup(Name); Function && Of.size() == 1)
    return Function(Of[0]);
  if (auto *Function = Binary.lookup(Name); Function && Of.size() == 2)
    return Function(Of[0], Of[1]);
  return std::nullopt;
}

/// Subnormals depend on flushing, and a NaN's bits on the host.
static bool isOrdinary(const Value *V) {
  const auto *Number = dyn_cast<ConstantFP>(V);
  return Number && (Number->isZero() || Number->getValue().isNormal());
}

static Constant *resultOf(CallInst &Call, bool FastMath) {
  if (!Call.getType()->isFloatingPointTy() || !all_of(Call.args(), isOrdinary))
    return nullptr;
  StringRef Name = Call.getCalledFunction()->getName();
  Name.consume_front("__nv_");
  if (FastMath)
    Name.consume_front("fast_");
  if (Call.getType()->isFloatTy())
    Name.consume_back("f");
  SmallVector<double, 2> Arguments;
  for (Value *Argument : Call.args())
    Arguments.push_back(
        cast<ConstantFP>(Argument)->getValue().convertToDouble());
  std::optional<double> Exact = evaluate(Name, Arguments);
  Constant *Result = Exact ? ConstantFP::get(Call.getType(), *Exact) : nullptr;
  return Result && isOrdinary(Result) ? Result : nullptr;
}

void evaluateMath(Function &F, bool FastMath) {
  SmallVector<WeakVH> Calls;
  for (BasicBlock *Block : ReversePostOrderTraversal<Function *>(&F))
    for (Instruction &I : *Block)
      if (callsMath(I))
        Calls.emplace_back(&I);
  for (Value *Call : Calls)
    if (Constant *Result =
            Call ? resultOf(*cast<CallInst>(Call), FastMath) : nullptr)
      replaceAndRecursivelySimplify(cast<Instruction>(Call), Result);
}

} // namespace spancc
