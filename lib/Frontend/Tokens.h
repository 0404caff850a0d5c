// A source is preprocessed whole before it is parsed, so that spellings which
// only nvcc accepts can be mended in between. Every token keeps its location.

#ifndef SPANCC_LIB_FRONTEND_TOKENS_H
#define SPANCC_LIB_FRONTEND_TOKENS_H

#include "spancc/Support/LLVM.h"
#include "clang/Lex/Token.h"
#include <string>
#include <vector>

namespace clang {
class Preprocessor;
class SourceManager;
} // namespace clang

namespace spancc {

using Tokens = std::vector<clang::Token>;

/// The token that `#pragma nv_exec_check_disable` leaves for mendDialect.
constexpr llvm::StringLiteral UncheckedMark = "__spancc_unchecked";

/// Adds the handlers of nvcc's own pragmas.
void addNvccPragmas(clang::Preprocessor &PP);

/// All tokens of the main file, which has been entered, with the final eof.
Tokens lexAll(clang::Preprocessor &PP);

/// Mends launch brackets, inline assembly and pragmas.
void mendDialect(Tokens &All, clang::Preprocessor &PP);

/// Mends one asm statement, given from its `(` to its `)`, into \p Out.
void mendAssembly(ArrayRef<clang::Token> Statement, Tokens &Out,
                  clang::Preprocessor &PP);

/// The tokens of \p Text, as if from a macro expanded at \p Where.
Tokens makeTokens(StringRef Text, clang::SourceLocation Where,
                  clang::Preprocessor &PP);

/// Makes \p Next what the preprocessor reads next.
void queueTokens(ArrayRef<clang::Token> Next, clang::Preprocessor &PP,
                 bool Expand);

/// How many `<` \p Tok holds, or minus how many `>`.
int angles(const clang::Token &Tok);

/// The text from where \p Where is spelled to the end of that line.
StringRef lineFrom(clang::SourceLocation Where,
                   const clang::SourceManager &Sources);

/// The index of the bracket that closes the one at \p Open, or of the eof.
size_t closingBracket(ArrayRef<clang::Token> All, size_t Open);

/// \p Path without its `./`, as a precompiled header gives it back.
std::string withoutDots(StringRef Path);

/// "file:line:column" of where \p Where is expanded: the same in every pass.
std::string positionOf(clang::SourceLocation Where,
                       const clang::SourceManager &Sources);

} // namespace spancc

#endif
