#include "OrderLookup.h"
#include "clang/Sema/Sema.h"
#include "llvm/Support/SaveAndRestore.h"

namespace spancc {

using namespace clang;

static constexpr InOrders Neither, Both = {true, true};

/// Returns whether \p D gave anything.
InOrders OrderLookup::add(NamedDecl &D, InOrders Reaching) {
  if (isa<UsingShadowDecl>(D) &&
      isa<UsingDecl>(cast<UsingShadowDecl>(D).getIntroducer()))
    return Neither;
  InOrders Declared;
  for (const Decl *Each : D.redecls())
    if ((Declared = Declared | Orders.precedes(Each->getLocation(), Use)) ==
        Both)
      break;
  InOrders Gives;
  auto Give = [&](NamedDecl &Entity, InOrders Seen) {
    if (Seen == Neither)
      return;
    InOrders &Known = Found[cast<NamedDecl>(Entity.getCanonicalDecl())];
    Known = Known | Seen;
    Gives = Gives | Seen;
  };
  auto *Using = dyn_cast<UsingDecl>(&D);
  if (!Using) {
    Give(*D.getUnderlyingDecl(), Reaching & Declared);
  } else if ((Reaching & Declared) != Neither &&
             !llvm::is_contained(Following, Using)) {
    // It brings what is declared before it.
    OrderLookup Earlier(Name, Using->getBeginLoc(), S, Orders);
    Earlier.Following = Following;
    Earlier.Following.push_back(Using);
    Earlier.searchIn(Using->getQualifier());
    for (auto [Entity, Seen] : Earlier.Found)
      Give(*Entity, Reaching & Declared & Seen);
  }
  return Gives;
}

InOrders OrderLookup::search(const DeclContext &Scope, InOrders Reaching) {
  InOrders &Before = Searched[Scope.getPrimaryContext()];
  bool IsNew = (Before | Reaching) != Before;
  Before = Before | Reaching;
  InOrders Declares;
  for (NamedDecl *D : Scope.lookup(Name))
    if (D->isInIdentifierNamespace(Decl::IDNS_Ordinary | Decl::IDNS_Tag |
                                   Decl::IDNS_Using))
      Declares = Declares | add(*D, Reaching);
  if (IsNew)
    for (const UsingDirectiveDecl *Directive : Scope.using_directives())
      search(*Directive->getNominatedNamespace(),
             Reaching & Orders.precedes(Directive->getLocation(), Use));
  return Declares;
}

void OrderLookup::searchIn(NestedNameSpecifier Qualifier) {
  if (Qualifier.getKind() == NestedNameSpecifier::Kind::Namespace)
    search(*Qualifier.getAsNamespaceAndPrefix().Namespace->getNamespace());
  else if (Qualifier.getKind() == NestedNameSpecifier::Kind::Global)
    search(*S.Context.getTranslationUnitDecl());
}

void OrderLookup::searchFrom(const DeclContext &Scope) {
  InOrders Open = Both;
  for (const DeclContext *Next = &Scope; Next && Open != Neither;
       Next = Next->getLookupParent()) {
    if (!Next->isFileContext())
      continue;
    InOrders Hides = search(*Next, Open);
    Open = Open & InOrders{!Hides.Parsed, !Hides.Written};
  }
}

void OrderLookup::searchByArguments(ArrayRef<Expr *> Arguments, bool IsLate) {
  llvm::SaveAndRestore Point(Use, IsLate ? Reordering::AfterAll : Use);
  Sema::AssociatedNamespaceSet Namespaces;
  Sema::AssociatedClassSet Classes;
  S.FindAssociatedClassesAndNamespaces(SourceLocation(), Arguments, Namespaces,
                                       Classes);
  auto IsVisible = [&](Decl *D) {
    auto *Class = dyn_cast<CXXRecordDecl>(D->getLexicalDeclContext());
    return !Class || Classes.contains(Class);
  };
  for (const DeclContext *Namespace : Namespaces)
    for (NamedDecl *D : Namespace->lookup(Name))
      if ((D->getAsFunction() || isa<UsingDecl>(D)) &&
          llvm::any_of(D->redecls(), IsVisible))
        add(*D, Both);
}

} // namespace spancc
