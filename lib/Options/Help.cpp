#include "spancc/Options/Help.h"
#include "Table.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"
#include <array>

namespace spancc {

using llvm::opt::Option;

static constexpr std::array Sections = {
    OPT_Phases, OPT_Files,       OPT_Host,   OPT_Device,   OPT_Linking,
    OPT_Tools,  OPT_Diagnostics, OPT_Driver, OPT_NoEffect, OPT_Refused};

static constexpr llvm::StringLiteral Usage =
    R"(usage: spancc [options] <file>...    compile and link as nvcc does
       spancc archs [options]        show the architectures that a command gets
       spancc inspect <file>...      show the device code in a binary
       spancc run -- <command>       run a build with spancc as its compiler
       spancc env                    print the same settings for a shell
       spancc compdb <in> -o <out>   rewrite compile_commands.json for clangd
       spancc doctor                 show what was found and what is missing
       spancc cache                  show or clear the cache
)";

static auto allOptions() {
  return llvm::map_range(
      llvm::seq_inclusive(1U, optionTable().getNumOptions()),
      [](unsigned ID) { return optionTable().getOption(ID); });
}

static auto optionsOf(OptionID Section) {
  return llvm::make_filter_range(allOptions(), [Section](const Option &O) {
    return !O.getAlias().isValid() && O.getGroup().isValid() &&
           O.getGroup().getID() == Section;
  });
}

static std::string longForm(const Option &O) {
  StringRef Value = O.getMetaVar();
  return (O.getPrefixedName() + (Value.empty() ? "" : " ") + Value).str();
}

static StringRef shortForm(const Option &O) {
  for (const Option &Alias : allOptions())
    if (Alias.getAlias().isValid() && Alias.matches(O.getID()) &&
        Alias.getKind() != Option::JoinedClass)
      return Alias.getPrefixedName();
  return O.getPrefixedName();
}

std::string formatHelp() {
  std::string Text = Usage.str();
  llvm::raw_string_ostream Out(Text);
  for (OptionID Section : Sections) {
    Out << "\n" << optionTable().getOptionHelpText(Section) << "\n";
    for (const Option &O : optionsOf(Section))
      Out << "  " << longForm(O) << " (" << shortForm(O) << ")\n        "
          << O.getHelpText() << "\n";
  }
  return Text;
}

std::string formatOptionTable() {
  std::string Text =
      "# Options\n\n"
      "`spancc --help-markdown` makes this page from `lib/Options/Options.td`. "
      "Each option is implemented,\nunless it stands in one of the last two "
      "tables. [The command line](command-line.md) has the rules\nfor "
      "values.\n";
  llvm::raw_string_ostream Out(Text);
  for (OptionID Section : Sections) {
    bool GivesReason = Section == OPT_NoEffect || Section == OPT_Refused;
    Out << "\n## " << optionTable().getOptionHelpText(Section)
        << "\n\n| Option | Short | " << (GivesReason ? "Reason" : "Meaning")
        << " |\n|---|---|---|\n";
    for (const Option &O : optionsOf(Section)) {
      std::string Long = longForm(O);
      Out << "| `" << llvm::join(llvm::split(Long, '|'), "\\|") << "` | `"
          << shortForm(O) << "` | " << O.getHelpText() << " |\n";
    }
  }
  return Text;
}

} // namespace spancc
