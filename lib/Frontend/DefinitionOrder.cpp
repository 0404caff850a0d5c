#include "DefinitionOrder.h"
#include "Tokens.h"
#include "spancc/Support/Message.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Sema/Sema.h"
#include "clang/Sema/TemplateDeduction.h"

namespace spancc {

using namespace clang;

namespace {

/// Each function returns false once it has found a difference.
class DefinitionChecker : public DynamicRecursiveASTVisitor {
public:
  DefinitionChecker(Sema &S, Reordering &Orders) : S(S), Orders(Orders) {
    ShouldWalkTypesOfTypeLocs = false;
  }

  std::string Difference;

private:
  bool VisitExpr(Expr *Value) override;
  bool VisitTemplateSpecializationTypeLoc(
      TemplateSpecializationTypeLoc Instance) override;
  bool VisitDecl(Decl *D) override;

  bool differs(SourceLocation Use, DeclarationName Name) {
    Difference = describeDifference(Name, Use, S.SourceMgr);
    return false;
  }
  bool checkComplete(QualType Type, SourceLocation Use, bool IsNeeded);
  bool checkPattern(const ClassTemplateSpecializationDecl &Made);
  template <class Partial> bool checkPartial(Partial &Specialization);

  Sema &S;
  Reordering &Orders;
};

} // namespace

std::string describeDifference(DeclarationName Name, SourceLocation Use,
                               const SourceManager &Sources) {
  return "the order bears on " + quote(Name.getAsString()) + " at " +
         positionOf(Use, Sources);
}

/// Unless the definition \p IsNeeded, only one with a base or a destructor
/// makes a difference.
bool DefinitionChecker::checkComplete(QualType Type, SourceLocation Use,
                                      bool IsNeeded) {
  const CXXRecordDecl *Class =
      Type.isNull() ? nullptr
                    : Type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  Class = Class ? Class->getDefinition() : nullptr;
  if (!Class || Class->getTemplateInstantiationPattern() ||
      (!IsNeeded && Class->getNumBases() == 0 && Class->hasTrivialDestructor()))
    return true;
  InOrders Seen = Orders.precedes(Class->getLocation(), Orders.placeOf(Use));
  return Seen.Parsed == Seen.Written || (IsNeeded && Seen.Written) ||
         differs(Use, Class->getDeclName());
}

bool DefinitionChecker::VisitExpr(Expr *Value) {
  if (const auto *Member = dyn_cast<MemberExpr>(Value)) {
    QualType Object = Member->getBase()->IgnoreImpCasts()->getType();
    return checkComplete(Member->isArrow() ? Object->getPointeeType() : Object,
                         Member->getMemberLoc(), /*IsNeeded=*/true);
  }
  if (const auto *Size = dyn_cast<UnaryExprOrTypeTraitExpr>(Value))
    return checkComplete(Size->getTypeOfArgument(), Size->getOperatorLoc(),
                         /*IsNeeded=*/true);
  if (const auto *Delete = dyn_cast<CXXDeleteExpr>(Value))
    return checkComplete(Delete->getDestroyedType(), Delete->getBeginLoc(),
                         /*IsNeeded=*/false);
  if (const auto *Cast = dyn_cast<CastExpr>(Value);
      Cast && llvm::is_contained({CK_BitCast, CK_LValueBitCast,
                                  CK_DerivedToBase, CK_BaseToDerived},
                                 Cast->getCastKind())) {
    auto Check = [&](QualType Type) {
      return checkComplete(Type->isPointerType() ? Type->getPointeeType()
                                                 : Type,
                           Cast->getExprLoc(), /*IsNeeded=*/false);
    };
    return Check(Cast->getSubExpr()->getType()) && Check(Cast->getType());
  }
  return !isa<CXXConstructExpr>(Value) ||
         checkComplete(Value->getType(), Value->getExprLoc(),
                       /*IsNeeded=*/true);
}

/// The specialization that \p Made was made from must precede its use.
bool DefinitionChecker::checkPattern(
    const ClassTemplateSpecializationDecl &Made) {
  const NamedDecl *Pattern = Made.getTemplateInstantiationPattern();
  SourceLocation Use = Made.getPointOfInstantiation();
  if (!Pattern || Use.isInvalid())
    return true;
  InOrders Seen = Orders.precedes(Pattern->getLocation(), Orders.placeOf(Use));
  return Seen.Written || !Seen.Parsed || differs(Use, Made.getDeclName());
}

bool DefinitionChecker::VisitTemplateSpecializationTypeLoc(
    TemplateSpecializationTypeLoc Instance) {
  const auto *Class = dyn_cast_or_null<ClassTemplateSpecializationDecl>(
      Instance.getType()->getAsCXXRecordDecl());
  if (!Class)
    return true;
  return Class->isExplicitSpecialization()
             ? checkComplete(Instance.getType(), Instance.getTemplateNameLoc(),
                             /*IsNeeded=*/true)
             : checkPattern(*Class);
}

/// The lender may have instantiated the template before \p Specialization came.
template <class Partial>
bool DefinitionChecker::checkPartial(Partial &Specialization) {
  auto &Template = *Specialization.getSpecializedTemplate();
  Reordering::Place Here = Orders.placeOf(Specialization.getLocation());
  if (Orders.placeOf(Template.getLocation()).Parsed.first == Here.Parsed.first)
    return true;
  for (auto *Instance : llvm::to_vector(Template.specializations())) {
    sema::TemplateDeductionInfo Unused(Specialization.getLocation());
    if (Instance->getSpecializationKind() == TSK_ImplicitInstantiation &&
        !isa<Partial *>(Instance->getSpecializedTemplateOrPartial()) &&
        S.DeduceTemplateArguments(&Specialization,
                                  Instance->getTemplateArgs().asArray(),
                                  Unused) == TemplateDeductionResult::Success)
      return differs(Specialization.getLocation(), Template.getDeclName());
  }
  return true;
}

bool DefinitionChecker::VisitDecl(Decl *D) {
  if (auto *Partial = dyn_cast<ClassTemplatePartialSpecializationDecl>(D);
      Partial && !checkPartial(*Partial))
    return false;
  if (auto *Partial = dyn_cast<VarTemplatePartialSpecializationDecl>(D))
    return checkPartial(*Partial);
  if (auto *Class = dyn_cast<CXXRecordDecl>(D);
      Class && Class->isThisDeclarationADefinition())
    return llvm::all_of(Class->bases(), [&](const CXXBaseSpecifier &Base) {
      return checkComplete(Base.getType(), Base.getBeginLoc(),
                           /*IsNeeded=*/true);
    });
  if (auto *Field = dyn_cast<FieldDecl>(D))
    return checkComplete(Field->getType(), D->getLocation(), /*IsNeeded=*/true);
  return true;
}

Error checkDefinitions(Sema &S, Reordering &Orders) {
  DefinitionChecker Checker(S, Orders);
  return Checker.TraverseAST(S.Context) ? Error::success()
                                        : makeError(Checker.Difference);
}

} // namespace spancc
