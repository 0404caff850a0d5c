#include "EarlyUses.h"
#include "ParsedUnit.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Sema/Sema.h"
#include "clang/Sema/TemplateDeduction.h"
#include "llvm/Support/xxhash.h"

namespace spancc {

using namespace clang;

/// Stands for a search for \p Name in \p Where.
static uint64_t hashUse(DeclarationName Name, const DeclContext &Where) {
  const DeclContext *Scope = Where.getEnclosingNamespaceContext();
  while (Scope->isInlineNamespace())
    Scope = Scope->getParent()->getEnclosingNamespaceContext();
  const auto *Namespace = dyn_cast<NamespaceDecl>(Scope);
  return llvm::xxh3_64bits((Namespace ? Namespace->getName() : "").str() +
                           "::" + Name.getAsString());
}

/// Stands for a call of \p Name with an argument whose type, or a base or a
/// template argument of that, is called \p Type.
static uint64_t hashArgument(DeclarationName Name, const NamedDecl &Type) {
  return llvm::xxh3_64bits(Name.getAsString() + "(" + Type.getNameAsString());
}

/// Stands for one call that made the \p Search, and had an \p Argument of that
/// very class or a derived one.
static uint64_t hashMeeting(uint64_t Search, uint64_t Argument) {
  return Search ^ Argument;
}

static const Type *coreOf(QualType Whole) {
  return Whole.getCanonicalType()
      .getNonReferenceType()
      ->getPointeeOrArrayElementType();
}

const NamedDecl *headOf(QualType Whole) {
  if (const auto *Dependent =
          dyn_cast<TemplateSpecializationType>(coreOf(Whole))) {
    const TemplateDecl *Template =
        Dependent->getTemplateName().getAsTemplateDecl();
    return isa_and_nonnull<ClassTemplateDecl>(Template) ? Template : nullptr;
  }
  return coreOf(Whole)->getAsTagDecl();
}

/// Whether \p Holds for a class, enumeration or template that \p Argument is
/// built of.
static bool anyPart(const TemplateArgument &Argument,
                    llvm::function_ref<bool(const NamedDecl &)> Holds) {
  auto Any = [&](ArrayRef<TemplateArgument> List) {
    return llvm::any_of(List, [&](const TemplateArgument &Part) {
      return anyPart(Part, Holds);
    });
  };
  if (Argument.getKind() == TemplateArgument::Pack)
    return Any(Argument.pack_elements());
  if (Argument.getKind() != TemplateArgument::Type)
    return false;
  const Type *Core = coreOf(Argument.getAsType());
  if (const auto *Dependent = dyn_cast<TemplateSpecializationType>(Core)) {
    const TemplateDecl *Template =
        Dependent->getTemplateName().getAsTemplateDecl();
    return (Template && Holds(*Template)) ||
           Any(Dependent->template_arguments());
  }
  const TagDecl *Tag = Core->getAsTagDecl();
  if (const auto *Instance =
          dyn_cast_or_null<ClassTemplateSpecializationDecl>(Tag))
    return Holds(*Instance->getSpecializedTemplate()) ||
           Any(Instance->getTemplateArgs().asArray());
  return Tag && Holds(*Tag);
}

EarlyUseRecorder::Passed
EarlyUseRecorder::noteArgument(Sema &S, DeclarationName Name, Expr *Argument) {
  Passed Found;
  Sema::AssociatedNamespaceSet Namespaces;
  Sema::AssociatedClassSet Associated;
  S.FindAssociatedClassesAndNamespaces(Argument->getExprLoc(), Argument,
                                       Namespaces, Associated);
  const NamedDecl *Head = headOf(Argument->getType());
  const auto *Own = dyn_cast_or_null<CXXRecordDecl>(Head);
  if (Head)
    Found.Classes.push_back(hashArgument(Name, *Head));
  for (const CXXRecordDecl *Class : Associated) {
    Hashes.insert(hashArgument(Name, *Class));
    if (Own && Own->hasDefinition() && Own->isDerivedFrom(Class))
      Found.Classes.push_back(hashArgument(Name, *Class));
  }
  for (const DeclContext *Namespace : Namespaces)
    Found.Searches.push_back(hashUse(Name, *Namespace));
  Hashes.insert_range(Found.Classes);
  Hashes.insert_range(Found.Searches);
  return Found;
}

void EarlyUseRecorder::lookedUp(Sema &S, DeclarationName Name,
                                ArrayRef<Expr *> Arguments) {
  if (!Unit.IsPastText)
    return;
  Passed All;
  for (Expr *Argument : Arguments) {
    const Type *Its = Argument->getType().getCanonicalType().getTypePtr();
    if (Its->isBuiltinType())
      continue;
    std::pair Key(Name.getAsOpaquePtr(), Its);
    if (!Lookups.contains(Key))
      Lookups.try_emplace(Key, noteArgument(S, Name, Argument));
    const Passed &Found = Lookups.at(Key);
    All.Searches.append(Found.Searches);
    All.Classes.append(Found.Classes);
  }
  for (uint64_t Search : All.Searches)
    for (uint64_t Class : All.Classes)
      Hashes.insert(hashMeeting(Search, Class));
}

void EarlyUseRecorder::foundIncomplete(const TagDecl &Class) {
  if (Unit.IsPastText)
    Hashes.insert(hashUse(Class.getDeclName(), *Class.getDeclContext()));
}

std::vector<uint64_t> EarlyUseRecorder::finish() const {
  std::vector<uint64_t> Sorted(Hashes.begin(), Hashes.end());
  llvm::sort(Sorted);
  return Sorted;
}

static bool isNew(const NamedDecl &D) {
  return !D.getCanonicalDecl()->isFromASTFile();
}

/// With \p WasIncomplete, an instance counts that was never instantiated.
template <class Specialization>
static bool matchesEarlyInstance(Specialization &Partial, bool WasIncomplete,
                                 Sema &S) {
  return !isNew(*Partial.getSpecializedTemplate()) &&
         llvm::any_of(
             llvm::to_vector(
                 Partial.getSpecializedTemplate()->specializations()),
             [&](auto *Instance) {
               sema::TemplateDeductionInfo Unused(Partial.getLocation());
               bool IsOfAnother =
                   Instance->getSpecializationKind() ==
                       TSK_ImplicitInstantiation &&
                   dyn_cast<Specialization *>(
                       Instance->getSpecializedTemplateOrPartial()) != &Partial;
               return Instance->isFromASTFile() &&
                      (IsOfAnother || WasIncomplete) &&
                      S.DeduceTemplateArguments(
                          &Partial, Instance->getTemplateArgs().asArray(),
                          Unused) == TemplateDeductionResult::Success;
             });
}

/// Whether a parameter of type \p Wanted may take an argument of an early call
/// of \p Name that made \p Search, as it is or through a constructor.
static bool takesEarlyArgument(QualType Wanted, DeclarationName Name,
                               uint64_t Search, ArrayRef<uint64_t> EarlyUses) {
  const NamedDecl *Head = headOf(Wanted);
  if (!Head || (!anyPart(Wanted, isNew) &&
                llvm::binary_search(EarlyUses, hashArgument(Name, *Head))))
    return true;
  if (const auto *Template = dyn_cast<ClassTemplateDecl>(Head))
    Head = Template->getTemplatedDecl();
  const auto *Class = dyn_cast<CXXRecordDecl>(Head);
  if (!Class || !Class->hasDefinition() ||
      Wanted.getNonReferenceType()->isPointerType() ||
      Wanted->isDependentType())
    return false;
  return llvm::any_of(Class->ctors(), [&](const CXXConstructorDecl *Maker) {
    if (!Maker->isConvertingConstructor(/*AllowExplicit=*/false) ||
        Maker->getNumParams() == 0)
      return false;
    QualType From = Maker->getParamDecl(0)->getType();
    return headOf(From) && !anyPart(From, isNew) &&
           llvm::binary_search(
               EarlyUses,
               hashMeeting(Search, hashArgument(Name, *headOf(From))));
  });
}

static bool takesEarlyArguments(const FunctionDecl &Function, uint64_t Search,
                                ArrayRef<uint64_t> EarlyUses) {
  return llvm::all_of(Function.parameters(), [&](const ParmVarDecl *Parameter) {
    return Parameter->hasDefaultArg() ||
           takesEarlyArgument(Parameter->getType(), Function.getDeclName(),
                              Search, EarlyUses);
  });
}

static bool comesTooLate(NamedDecl &D, ArrayRef<uint64_t> EarlyUses, Sema &S) {
  auto Search = [&] { return hashUse(D.getDeclName(), *D.getDeclContext()); };
  auto WasUsed = [&] { return llvm::binary_search(EarlyUses, Search()); };
  if (auto *Partial = dyn_cast<ClassTemplatePartialSpecializationDecl>(&D))
    return matchesEarlyInstance(*Partial, WasUsed(), S);
  if (auto *Partial = dyn_cast<VarTemplatePartialSpecializationDecl>(&D))
    return matchesEarlyInstance(*Partial, /*WasIncomplete=*/false, S);
  if (const auto *Template = dyn_cast<ClassTemplateDecl>(&D))
    return Template->isThisDeclarationADefinition() && !isNew(D) && WasUsed();
  if (const auto *Class = dyn_cast<CXXRecordDecl>(&D))
    return Class->isThisDeclarationADefinition() && !isNew(D) && WasUsed();
  auto Competes = [&](const NamedDecl *Named) {
    const FunctionDecl *Function = Named->getUnderlyingDecl()->getAsFunction();
    return Function && !isa<CXXMethodDecl>(Function) &&
           !Function->isFunctionTemplateSpecialization() && WasUsed() &&
           takesEarlyArguments(*Function, Search(), EarlyUses);
  };
  if (const auto *Using = dyn_cast<UsingDecl>(&D))
    return llvm::any_of(Using->shadows(), [&](const UsingShadowDecl *Shadow) {
      return isNew(*Shadow) && Competes(Shadow);
    });
  return isNew(D) && Competes(&D);
}

const NamedDecl *findLateDeclaration(ArrayRef<Decl *> Written,
                                     ArrayRef<uint64_t> EarlyUses, Sema &S) {
  for (Decl *D : Written) {
    if (isa<NamespaceDecl, LinkageSpecDecl>(D)) {
      if (const NamedDecl *Late = findLateDeclaration(
              llvm::to_vector(cast<DeclContext>(D)->noload_decls()), EarlyUses,
              S))
        return Late;
    } else if (auto *Named = dyn_cast<NamedDecl>(D);
               Named && !D->isInvalidDecl() &&
               comesTooLate(*Named, EarlyUses, S)) {
      return Named;
    }
  }
  return nullptr;
}

} // namespace spancc
