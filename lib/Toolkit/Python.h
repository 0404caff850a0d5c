// Where Python environments keep their packages.

#ifndef SPANCC_LIB_TOOLKIT_PYTHON_H
#define SPANCC_LIB_TOOLKIT_PYTHON_H

#include "Files.h"

namespace spancc {

/// The site-packages folders of the environment at \p Prefix.
std::vector<std::string> sitesOf(StringRef Prefix);

/// The site-packages that holds this program, if it came in a wheel.
std::optional<std::string> ownSite();

/// The virtual or conda environment that `python` would start in.
std::optional<std::string> activeEnvironment();

/// The sys.path of the active environment's interpreter. It knows of .pth
/// files, user sites and version managers, but starting it takes long.
std::vector<std::string> askInterpreterForSites();

} // namespace spancc

#endif
