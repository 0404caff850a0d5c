// Lists of declarations that travel in a preamble's AST. Each hangs on a
// typedef in spancc/language.h, and is loaded only if it is asked for.

#ifndef SPANCC_LIB_FRONTEND_NOTES_H
#define SPANCC_LIB_FRONTEND_NOTES_H

#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/Expr.h"

namespace spancc {

/// The declarations that matter though nothing uses them, in their order.
constexpr llvm::StringLiteral EagerNotes = "__spancc_eager_notes";
/// The functions that only some variants have.
constexpr llvm::StringLiteral PartialNotes = "__spancc_partial_notes";
/// The templates whose bodies have a branch for each variant.
constexpr llvm::StringLiteral MergedNotes = "__spancc_merged_notes";

/// Null until the parser has met \p Name.
inline clang::NamedDecl *findGlobal(clang::ASTContext &Context,
                                    llvm::StringRef Name) {
  auto Found =
      Context.getTranslationUnitDecl()->lookup(&Context.Idents.get(Name));
  return Found.empty() ? nullptr : Found.front();
}

template <class Range>
void writeNotes(clang::ASTContext &Context, llvm::StringRef List,
                const Range &Decls) {
  std::vector<clang::Expr *> Names;
  for (clang::Decl *D : Decls)
    Names.push_back(new (Context) clang::DeclRefExpr(
        Context, llvm::cast<clang::ValueDecl>(D), false, Context.IntTy,
        clang::VK_LValue, {}));
  findGlobal(Context, List)
      ->addAttr(clang::AnnotateAttr::CreateImplicit(Context, List, Names.data(),
                                                    Names.size()));
}

inline std::vector<clang::ValueDecl *> readNotes(clang::ASTContext &Context,
                                                 llvm::StringRef List) {
  std::vector<clang::ValueDecl *> Decls;
  for (clang::Expr *Name :
       findGlobal(Context, List)->getAttr<clang::AnnotateAttr>()->args())
    Decls.push_back(llvm::cast<clang::DeclRefExpr>(Name)->getDecl());
  return Decls;
}

} // namespace spancc

#endif
