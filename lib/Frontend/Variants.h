// The steps before and after a parse that several architectures share.

#ifndef SPANCC_LIB_FRONTEND_VARIANTS_H
#define SPANCC_LIB_FRONTEND_VARIANTS_H

#include "Merge.h"
#include "Parse.h"

namespace llvm {
class Module;
} // namespace llvm

namespace spancc {

class Reader;

/// Opens the reader for a variant and returns its tokens.
using VariantReading =
    llvm::function_ref<Expected<Tokens>(Reader &, unsigned Variant)>;

/// Merges the tokens of \p Others into \p Base, which \p In has read, and adds
/// their dependencies to its report.
Expected<MergedTokens> mergeVariants(const ParseRequest &Request,
                                     ArrayRef<Arch> Others, Reader &In,
                                     Tokens Base, VariantReading Read,
                                     std::vector<PartialName> &Names);

/// Leaves in \p M only the code of \p Variant.
void selectVariant(llvm::Module &M, unsigned Variant);

} // namespace spancc

#endif
