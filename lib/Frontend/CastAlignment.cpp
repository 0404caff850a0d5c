#include "CastAlignment.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"

namespace spancc {

using namespace clang;

static Expr *apply(UnaryOperatorKind Operator, Expr *Operand, QualType Result,
                   ASTContext &Context) {
  return UnaryOperator::Create(Context, Operand, Operator, Result,
                               Operator == UO_Deref ? VK_LValue : VK_PRValue,
                               OK_Ordinary, Operand->getBeginLoc(),
                               /*CanOverflow=*/false, FPOptionsOverride());
}

static bool isStricter(QualType To, QualType From, const ASTContext &Context) {
  auto AlignmentOf = [&](QualType Type) {
    return Type->isIncompleteType() || !Type->isObjectType()
               ? 0
               : Context.getTypeAlign(Type);
  };
  return AlignmentOf(To) > AlignmentOf(From);
}

/// The code generator forgets a variable's alignment at a unary plus, and then
/// believes the cast.
static void trust(ExplicitCastExpr &Cast, ASTContext &Context) {
  Expr *Operand = Cast.getSubExpr();
  QualType From = Operand->getType(), To = Cast.getType();
  if (Cast.getCastKind() == CK_BitCast && To->isPointerType() &&
      From->isPointerType() &&
      isStricter(To->getPointeeType(), From->getPointeeType(), Context)) {
    Cast.setSubExpr(apply(UO_Plus, Operand, From, Context));
  } else if (Cast.getCastKind() == CK_LValueBitCast &&
             Operand->isOrdinaryOrBitFieldObject() &&
             isStricter(To, From, Context)) {
    QualType Pointer = Context.getPointerType(To);
    Expr *Address = ImplicitCastExpr::Create(
        Context, Pointer, CK_BitCast,
        apply(UO_AddrOf, Operand, Context.getPointerType(From), Context),
        nullptr, VK_PRValue, FPOptionsOverride());
    Cast.setSubExpr(apply(UO_Deref, apply(UO_Plus, Address, Pointer, Context),
                          To, Context));
  }
}

void trustCastAlignments(const Decl &D) {
  if (!isa<FunctionDecl>(D))
    return;
  SmallVector<Stmt *, 32> Pending = {D.getBody()};
  while (!Pending.empty()) {
    Stmt *Next = Pending.pop_back_val();
    // A lambda's body is that of a function of its own, or a template.
    if (!Next || isa<LambdaExpr>(Next))
      continue;
    llvm::append_range(Pending, Next->children());
    if (auto *Cast = dyn_cast<ExplicitCastExpr>(Next);
        Cast && !Cast->isInstantiationDependent())
      trust(*Cast, D.getASTContext());
  }
}

} // namespace spancc
