#include "spancc/Support/JSON.h"
#include "spancc/Support/Message.h"
#include "llvm/Support/FormatVariadic.h"

namespace spancc {

namespace json = llvm::json;

static constexpr int MaxDepth = 64;

json::Value jsonText(StringRef Bytes) {
  return json::isUTF8(Bytes) ? Bytes.str() : json::fixUTF8(Bytes);
}

std::string formatJSON(const json::Value &Value) {
  return llvm::formatv("{0:2}\n", Value);
}

Expected<json::Value> parseJSON(StringRef Text) {
  int Depth = 0;
  bool InString = false;
  bool IsEscaped = false;
  for (char C : Text) {
    if (C == '"' && !IsEscaped)
      InString = !InString;
    IsEscaped = C == '\\' && !IsEscaped;
    if (!InString && (C == '[' || C == '{') && ++Depth > MaxDepth)
      return makeError("it is nested more than " + Twine(MaxDepth) + " deep");
    if (!InString && (C == ']' || C == '}'))
      --Depth;
  }
  return json::parse(Text);
}

} // namespace spancc
