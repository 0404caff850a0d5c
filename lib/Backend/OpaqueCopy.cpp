#include "OpaqueCopy.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/Support/FormatVariadic.h"

namespace spancc {

using namespace llvm;

static CallInst *compute(IRBuilderBase &B, Type *Result, Value *V,
                         StringRef Text, StringRef Constraints) {
  auto *Type = FunctionType::get(Result, V->getType(), false);
  CallInst *Call = B.CreateCall(
      InlineAsm::get(Type, Text, Constraints, /*hasSideEffects=*/false), V);
  Call->setDoesNotAccessMemory();
  return Call;
}

/// Lets \p Call be moved and dropped as any arithmetic is.
static CallInst *withoutEffects(CallInst *Call) {
  Call->setDoesNotThrow();
  Call->addFnAttr(Attribute::WillReturn);
  return Call;
}

CallInst *opaqueCopy(IRBuilderBase &B, Value *V, StringRef Text,
                     StringRef Constraints) {
  return compute(B, V->getType(), V, Text, Constraints);
}

Value *opaqueProduct(IRBuilderBase &B, Value *V, int64_t Factor) {
  std::string Text = formatv("mul.wide.s32 $0, $1, {0};", Factor);
  return withoutEffects(compute(B, B.getInt64Ty(), V, Text, "=l,r"));
}

/// PTX that copies \p From to \p To, which ptxas must not see through, or it
/// would merge the repeated work again. The halves of a word are joined late
/// enough for one repeat, and cost nothing. Further ones take an instruction.
static std::string opaqueMove(StringRef To, StringRef From, unsigned Earlier) {
  if (Earlier) {
    // Each byte may come from either operand, which makes 16 spellings.
    unsigned Bytes = 0x3210;
    for (unsigned Byte : seq(4U))
      Bytes |= (Earlier >> Byte & 1) << (4 * Byte + 2);
    return formatv("prmt.b32 {0}, {1}, {1}, {2:x};", To, From, Bytes);
  }
  return formatv("mov.b32 {{low, high}, {1}; mov.b32 {0}, {{low, high};", To,
                 From);
}

CallInst *numberedCopy(IRBuilderBase &B, Value *V, unsigned Number,
                       std::optional<unsigned> Earlier) {
  bool IsWide =
      B.GetInsertBlock()->getDataLayout().getTypeSizeInBits(V->getType()) == 64;
  std::string Text = "{ .reg .b16 low, high; ";
  if (!Earlier)
    Text = IsWide ? "mov.b64 $0, $1;" : "mov.b32 $0, $1;";
  else if (IsWide)
    Text += ".reg .b32 x, y; mov.b64 {x, y}, $1; " +
            opaqueMove("x", "x", *Earlier) + opaqueMove("y", "y", *Earlier) +
            " mov.b64 $0, {x, y}; }";
  else
    Text += opaqueMove("$0", "$1", *Earlier) + " }";
  return withoutEffects(opaqueCopy(B, V,
                                   Text + " // copy " + std::to_string(Number),
                                   IsWide ? "=l,l" : "=r,r"));
}

} // namespace spancc
