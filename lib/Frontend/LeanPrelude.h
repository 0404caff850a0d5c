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

namespace spancc {

/// Whether the text of \p Src shows that it needs textures or surfaces.
bool namesTextures(const Source &Src);

/// Whether a lean prelude has \p Function without its body.
bool isLeftOut(const clang::FunctionDecl &Function);

/// Whether \p Function is the C++ library's and no template, so that it cannot
/// instantiate a kernel.
bool leadsToNoKernel(const clang::FunctionDecl &Function);

/// A remark on one of \p Used that needs the whole prelude; empty if none does.
std::string findLeftOut(ArrayRef<const clang::FunctionDecl *> Used);

} // namespace spancc

#endif
