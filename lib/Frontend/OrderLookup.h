// Looks a name up in namespaces, for two orders of the headers at once.

#ifndef SPANCC_LIB_FRONTEND_ORDERLOOKUP_H
#define SPANCC_LIB_FRONTEND_ORDERLOOKUP_H

#include "ReadingOrder.h"
#include "clang/AST/DeclarationName.h"
#include "clang/AST/NestedNameSpecifierBase.h"
#include "llvm/ADT/MapVector.h"

namespace clang {
class DeclContext;
class Expr;
class NamedDecl;
class Sema;
} // namespace clang

namespace spancc {

class OrderLookup {
public:
  OrderLookup(clang::DeclarationName Name, clang::SourceLocation Use,
              clang::Sema &S, Reordering &Orders)
      : Name(Name), Use(Orders.placeOf(Use)), S(S), Orders(Orders) {}

  /// As for `Qualifier Name`. It finds nothing in a class.
  void searchIn(clang::NestedNameSpecifier Qualifier);
  /// As for a bare name in \p Scope.
  void searchFrom(const clang::DeclContext &Scope);
  /// An instantiation \p IsLate: it sees all that its arguments lead to.
  void searchByArguments(ArrayRef<clang::Expr *> Arguments, bool IsLate);
  /// With the namespaces that \p Scope uses. Returns whether it has the name
  /// itself.
  InOrders search(const clang::DeclContext &Scope,
                  InOrders Reaching = {true, true});

  /// Each entity that either order finds, by its canonical declaration.
  llvm::SmallMapVector<clang::NamedDecl *, InOrders, 8> Found;

private:
  InOrders add(clang::NamedDecl &D, InOrders Reaching);

  clang::DeclarationName Name;
  Reordering::Place Use;
  clang::Sema &S;
  Reordering &Orders;
  llvm::SmallDenseMap<const clang::DeclContext *, InOrders, 8> Searched;
  /// The using-declarations for whose sake this is done. They can form a ring.
  SmallVector<const clang::NamedDecl *, 2> Following;
};

} // namespace spancc

#endif
