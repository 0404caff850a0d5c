// Runs clang's parser over a CUDA source, in nvcc's dialect.

#ifndef SPANCC_LIB_FRONTEND_PARSE_H
#define SPANCC_LIB_FRONTEND_PARSE_H

#include "spancc/Frontend/Passes.h"
#include "llvm/ADT/StringSet.h"
#include <functional>

namespace clang {
class CompilerInstance;
} // namespace clang

namespace spancc {

class ParsedUnit;

struct ParseRequest {
  const Source &Src;
  std::optional<Arch> Target; ///< None for the host pass.
  /// Whether a host pass has given the warnings outside device code.
  bool HasHostPass = false;
  /// If set, the device pass skips the bodies of host functions in headers,
  /// but for those at these positions.
  const llvm::StringSet<> *KeptBodies = nullptr;
  /// Called if the parse found no error. It may add to the report.
  std::function<void(ParsedUnit &, PassReport &)> Finish = nullptr;
};

PassReport parse(const ParseRequest &Request);

} // namespace spancc

#endif
