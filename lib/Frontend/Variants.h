// Reads the tokens of each architecture that shares a parse.

#ifndef SPANCC_LIB_FRONTEND_VARIANTS_H
#define SPANCC_LIB_FRONTEND_VARIANTS_H

#include "Merge.h"
#include "Parse.h"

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

} // namespace spancc

#endif
