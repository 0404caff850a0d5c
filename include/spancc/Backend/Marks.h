// What the frontend leaves in device bitcode for the backend to finish, and the
// backend in PTX for the driver.

#ifndef SPANCC_BACKEND_MARKS_H
#define SPANCC_BACKEND_MARKS_H

#include "llvm/ADT/StringRef.h"

namespace spancc {

/// In inline PTX, stands before an operand with the "C" constraint.
constexpr llvm::StringLiteral SplicedOperandMark = "<spancc.splice>";

/// An attribute of a host function that device code calls. If the optimiser
/// leaves such a call, the attribute's value is the error.
constexpr llvm::StringLiteral HostFunctionMark = "spancc-host-function";

/// Annotates a local variable that is a `__restrict__` pointer.
constexpr llvm::StringLiteral RestrictMark = "spancc-restrict";

/// An attribute with the value of __local_maxnreg__.
constexpr llvm::StringLiteral RegisterLimitMark = "spancc-local-maxnreg";

/// A comment in a kernel that gains from more registers than ptxas aims at.
/// Their number follows.
constexpr llvm::StringLiteral RoomMark = "// gains from more registers: ";

} // namespace spancc

#endif
