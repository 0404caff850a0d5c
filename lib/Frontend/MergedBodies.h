// Takes apart again the function bodies that have a branch for each variant.

#ifndef SPANCC_LIB_FRONTEND_MERGEDBODIES_H
#define SPANCC_LIB_FRONTEND_MERGEDBODIES_H

namespace clang {
class ASTContext;
} // namespace clang

namespace llvm {
class Module;
} // namespace llvm

namespace spancc {

/// Lists the templates among them in a preamble, for settleVariant.
void noteMergedTemplates(clang::ASTContext &Context);

/// Leaves those only the branch of \p Variant to instantiate.
void settleVariant(clang::ASTContext &Context, unsigned Variant);

/// Leaves in \p M only the code of \p Variant.
void selectVariant(llvm::Module &M, unsigned Variant);

} // namespace spancc

#endif
