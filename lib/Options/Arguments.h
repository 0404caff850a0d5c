// The words of a command, matched against the option table.

#ifndef SPANCC_LIB_OPTIONS_ARGUMENTS_H
#define SPANCC_LIB_OPTIONS_ARGUMENTS_H

#include "Table.h"
#include "spancc/Options/Invocation.h"

namespace spancc {

struct Argument {
  /// Never an alias. OPT_INPUT is a file, OPT_GCC a flag that gcc has and nvcc
  /// lacks, and OPT_UNKNOWN any other that the table lacks.
  OptionID ID = OPT_UNKNOWN;
  std::vector<std::string> Words; ///< As typed: one or two.
  std::string Value;
  std::vector<std::string> Items; ///< Of a value that is a list.
  /// Why nvcc would not take it; empty if it would.
  std::string Fault;
  /// " in 'flags.rsp'"; empty for the command line itself.
  std::string Origin;

  bool isForeign() const { return ID == OPT_GCC || ID == OPT_UNKNOWN; }
  llvm::opt::Option option() const { return optionTable().getOption(ID); }
};

class Arguments {
public:
  /// Reads NVCC_PREPEND_FLAGS, \p Words and NVCC_APPEND_FLAGS, with the option
  /// files that they name. Faults in single arguments are left in them.
  static Expected<Arguments> read(ArrayRef<std::string> Words,
                                  const ParseOptions &Options);

  auto begin() const { return List.begin(); }
  auto end() const { return List.end(); }

  /// The last argument that is one of \p IDs, or null.
  const Argument *last(std::initializer_list<OptionID> IDs) const;

  template <typename... Ts> bool has(Ts... IDs) const { return last({IDs...}); }

  StringRef value(OptionID ID, StringRef Default = "") const;
  bool boolean(OptionID ID, bool Default) const;

  /// The items of every \p ID, in order.
  std::vector<std::string> items(OptionID ID) const;

  /// The same items as the tool that they are for would get them from a shell.
  std::vector<std::string> toolWords(OptionID ID) const;

private:
  std::vector<Argument> List;
};

/// Arguments::toolWords of one argument.
std::vector<std::string> toolWords(const Argument &A);

bool takesList(OptionID ID);

/// The option that \p Word is most like, if it is like any.
std::optional<std::string> nearestOption(StringRef Word);

} // namespace spancc

#endif
