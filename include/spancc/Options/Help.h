// The option table, for people.

#ifndef SPANCC_OPTIONS_HELP_H
#define SPANCC_OPTIONS_HELP_H

#include <string>

namespace spancc {

/// The text of --help.
std::string formatHelp();

/// The page docs/options.md.
std::string formatOptionTable();

} // namespace spancc

#endif
