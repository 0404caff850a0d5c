// Small additions to LLVM's JSON.

#ifndef SPANCC_SUPPORT_JSON_H
#define SPANCC_SUPPORT_JSON_H

#include "spancc/Support/LLVM.h"
#include "llvm/Support/JSON.h"

namespace spancc {

/// \p Bytes, such as a file's name, as a string even if they are not UTF-8.
llvm::json::Value jsonText(StringRef Bytes);

/// \p Value indented, with a closing line end.
std::string formatJSON(const llvm::json::Value &Value);

/// As llvm::json::parse, but refuses text nested deeply enough to overflow that
/// parser's stack.
Expected<llvm::json::Value> parseJSON(StringRef Text);

} // namespace spancc

#endif
