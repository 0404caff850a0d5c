// nvcc takes `space::f<T::type>()` for a call with a type if each such `f`
// wants one. Repairs can mend any missing `typename`, but only by starting
// again after the instantiations, which for CUTLASS are most of the work.

#ifndef SPANCC_LIB_FRONTEND_TYPEARGUMENTS_H
#define SPANCC_LIB_FRONTEND_TYPEARGUMENTS_H

namespace clang {
class FunctionDecl;
} // namespace clang

namespace spancc {

/// Makes types of those arguments in the body of \p Template.
void supplyTypenames(const clang::FunctionDecl &Template);

} // namespace spancc

#endif
