// Walks the arguments of a subcommand.

#ifndef SPANCC_TOOLS_ARGUMENTS_H
#define SPANCC_TOOLS_ARGUMENTS_H

#include "spancc/Support/Message.h"
#include <optional>

namespace spancc {

class Arguments {
public:
  explicit Arguments(ArrayRef<const char *> Args) : Rest(Args) {}

  bool empty() const { return Rest.empty(); }
  StringRef take() { return Rest.consume_front(); }

  /// Takes the next argument if it is \p Name.
  bool takeFlag(StringRef Name) {
    if (Rest.front() != Name)
      return false;
    take();
    return true;
  }

  bool takeHelp() { return takeFlag("--help") || takeFlag("-h"); }

  /// Takes "Name=value" or "Name value". A missing value is empty.
  std::optional<StringRef> takeValue(StringRef Name) {
    if (takeFlag(Name))
      return empty() ? "" : take();
    if (auto [Option, Value] = StringRef(Rest.front()).split('=');
        Option == Name) {
      take();
      return Value;
    }
    return std::nullopt;
  }

  /// Takes the next argument, which must not look like an option.
  Expected<StringRef> takeOperand(StringRef Subcommand) {
    StringRef Word = take();
    if (Word.starts_with("-") && Word != "-")
      return makeError("unknown option " + quote(Word) + "; see 'spancc " +
                       Subcommand + " --help'");
    return Word;
  }

private:
  ArrayRef<const char *> Rest;
};

} // namespace spancc

#endif
