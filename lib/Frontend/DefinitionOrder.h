// Code can mean something else, or be wrong, if the definition of a class or a
// template's specialization comes after it instead of before.

#ifndef SPANCC_LIB_FRONTEND_DEFINITIONORDER_H
#define SPANCC_LIB_FRONTEND_DEFINITIONORDER_H

#include "ReadingOrder.h"
#include "clang/AST/DeclarationName.h"

namespace clang {
class Sema;
} // namespace clang

namespace spancc {

/// Fails where the orders differ so, in any code that \p S has.
Error checkDefinitions(clang::Sema &S, Reordering &Orders);

std::string describeDifference(clang::DeclarationName Name,
                               clang::SourceLocation Use,
                               const clang::SourceManager &Sources);

} // namespace spancc

#endif
