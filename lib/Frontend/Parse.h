// Runs clang's parser over a CUDA source, in nvcc's dialect.

#ifndef SPANCC_LIB_FRONTEND_PARSE_H
#define SPANCC_LIB_FRONTEND_PARSE_H

#include "spancc/Frontend/Passes.h"
#include "llvm/ADT/StringSet.h"
#include <functional>

namespace spancc {

class ParsedUnit;

struct ParseRequest {
  Source Src;
  std::optional<Arch> Target; ///< None for the host pass.
  /// The variants after Target, if several architectures are to share the
  /// parse.
  ArrayRef<Arch> Others = {};
  /// If a shared parse was tried for Target and others: all of them, in order.
  /// Its preamble may serve still.
  ArrayRef<Arch> Family = {};
  /// Whether a host pass has given the warnings outside device code.
  bool HasHostPass = false;
  /// If set, the device pass skips the bodies of host functions in headers,
  /// but for those at these positions.
  const llvm::StringSet<> *KeptBodies = nullptr;
  /// Called if the parse found no error. It may add to the report.
  std::function<void(ParsedUnit &, PassReport &)> Finish = nullptr;
  /// Called before waiting for another process to make the preamble.
  void (*Meanwhile)(const Source &, PassReport &) = nullptr;
};

/// Starts from a preamble where it can. If the variants cannot share the parse,
/// it does not call Finish, and says why in a remark.
PassReport parse(const ParseRequest &Request);

/// Makes the preamble that parse would, and no more.
void preparePreamble(const ParseRequest &Request, PassReport &Notes);

/// The remark for variants that cannot share a parse.
std::string unsharedRemark(const Twine &Cause);

} // namespace spancc

#endif
