// Left to grow, clang's busiest hash tables are always nearly full, and hash
// every entry again and again. These give them room beforehand.

#ifndef SPANCC_LIB_FRONTEND_TABLESIZES_H
#define SPANCC_LIB_FRONTEND_TABLESIZES_H

#include <cstddef>

namespace clang {
class PCHGenerator;
class Sema;
} // namespace clang

namespace spancc {

/// For a parse of so many \p Tokens.
void sizeTables(clang::Sema &S, size_t Tokens);

/// For writing what \p S has parsed.
void sizeTables(clang::PCHGenerator &Writer, const clang::Sema &S);

} // namespace spancc

#endif
