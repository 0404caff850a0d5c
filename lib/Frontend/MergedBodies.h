// Takes apart again the function bodies that have a branch for each variant.

#ifndef SPANCC_LIB_FRONTEND_MERGEDBODIES_H
#define SPANCC_LIB_FRONTEND_MERGEDBODIES_H

#include "VariantSet.h"

namespace clang {
class ASTContext;
class FunctionDecl;
class Stmt;
} // namespace clang

namespace llvm {
class Module;
} // namespace llvm

namespace spancc {

struct Branch {
  Mask Having;
  clang::Stmt *Body;
};

/// None unless \p Function is merged. The last is for all other variants.
SmallVector<Branch> branchesOf(const clang::FunctionDecl &Function);

/// Lists the templates among them in a preamble, for settleVariant.
void noteMergedTemplates(clang::ASTContext &Context);

/// Leaves those only the branch of \p Variant to instantiate.
void settleVariant(clang::ASTContext &Context, unsigned Variant);

/// Leaves in \p M only the code of \p Variant.
void selectVariant(llvm::Module &M, unsigned Variant);

} // namespace spancc

#endif
