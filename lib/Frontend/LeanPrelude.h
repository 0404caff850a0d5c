// Two rarely used parts make up most of the prelude: the code behind textures
// and surfaces, and libstdc++'s special mathematical functions. A pass first
// goes without their bodies, and starts again if its code turns out to need
// one.

#ifndef SPANCC_LIB_FRONTEND_LEANPRELUDE_H
#define SPANCC_LIB_FRONTEND_LEANPRELUDE_H

#include "spancc/Frontend/Passes.h"

namespace clang {
class FunctionDecl;
} // namespace clang

namespace llvm {
class Module;
} // namespace llvm

namespace spancc {

class ParsedUnit;

/// Not if the text of \p Src shows that it would be tried in vain.
bool suitsLeanPrelude(const Source &Src);

/// Whether a lean prelude has \p Function without its body.
bool isLeftOut(const clang::FunctionDecl &Function);

/// A remark on what \p M needs of the whole prelude; empty if nothing.
std::string findLeftOut(const llvm::Module &M, const ParsedUnit &Unit);

} // namespace spancc

#endif
