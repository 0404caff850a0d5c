// Execution spaces as nvcc understands them.
//
// clang makes the space part of a function's signature, and nvcc does not. So
// clang is told that every function but a kernel is __host__ __device__, and
// the keywords that the user wrote are kept beside that, for SpaceCheck. Both
// are implicit attributes; only the written ones have a source location.

#ifndef SPANCC_LIB_FRONTEND_EXECUTIONSPACE_H
#define SPANCC_LIB_FRONTEND_EXECUTIONSPACE_H

#include "spancc/Support/LLVM.h"
#include <cstdint>
#include <optional>

namespace clang {
class ClassTemplateSpecializationDecl;
class Decl;
class FunctionDecl;
class Sema;
class Token;
class VarDecl;
} // namespace clang

namespace spancc {

enum class Space : uint8_t {
  Host,
  Device,
  Kernel,
  Both,
  /// Runs where it is called: constexpr and defaulted functions, builtins, and
  /// lambdas without a keyword.
  Inferred,
};

enum class Side : uint8_t { Host, Device };

Space spaceOf(const clang::FunctionDecl &Function);

/// Whether \p Function has no code on \p Where. A kernel has its launch stub on
/// the host.
bool isAbsentOn(const clang::FunctionDecl &Function, Side Where);

/// The function that \p Function is a lambda or a local class's member of, at
/// any depth, or itself.
const clang::FunctionDecl &outermost(const clang::FunctionDecl &Function);

/// The arguments of the annotation \p Name of spancc/attributes.h, if present.
std::optional<SmallVector<int64_t, 3>> annotation(const clang::Decl &D,
                                                  StringRef Name);

/// Whether __device__ or __constant__ was written. clang also gives the latter
/// to host constants.
bool hasDeviceKeyword(const clang::VarDecl &Variable);

/// Turns the mark that __shared__ leaves into clang's attribute. clang refuses
/// a shared variable with a constructor, which nvcc accepts and does not run,
/// so it must not see the attribute before it has checked the declaration.
void completeSharedVariable(clang::VarDecl &Variable);

/// Gives an instantiation of __spancc_lambda_kind its value.
void answerLambdaTrait(clang::ClassTemplateSpecializationDecl &Trait);

/// Hides from clang the space that it is told \p Function has on \p Where, for
/// as long as the object lives. clang checks the body of an exported function
/// at once, and would refuse `throw` in host code during the device pass.
class AbsentBodyScope {
public:
  AbsentBodyScope(clang::FunctionDecl &Function, Side Where);
  AbsentBodyScope(const AbsentBodyScope &) = delete;
  AbsentBodyScope &operator=(const AbsentBodyScope &) = delete;
  ~AbsentBodyScope();

  const clang::FunctionDecl &function() const { return Function; }

private:
  clang::FunctionDecl &Function;
  Side Where;
};

/// Makes the functions that clang declares itself __host__ __device__ like the
/// rest, before the parser reads \p All.
void declareBuiltins(clang::Sema &S, ArrayRef<clang::Token> All);

/// Finishes what the keywords' handlers had to put off until clang was done
/// with the declaration. Call it whenever the parser takes a token.
void finishKeywords(clang::Sema &S);

} // namespace spancc

#endif
