// The folders in which pieces of CUDA are looked for.

#ifndef SPANCC_LIB_TOOLKIT_PLACES_H
#define SPANCC_LIB_TOOLKIT_PLACES_H

#include "Files.h"
#include "spancc/Toolkit/Torch.h"

namespace spancc {

/// In a root of spancc's making, the link to the toolkit that it mirrors.
constexpr llvm::StringLiteral OriginLink = "spancc-origin";

struct Place {
  /// A toolkit's root, a site-packages folder, or an environment with either.
  std::string Path;
  std::string Origin;
};

/// Every place that exists, in the order of preference.
std::vector<Place> listPlaces(const std::optional<Torch> &Library);

/// The site-packages folders in or around \p Path that hold NVIDIA's wheels.
std::vector<std::string> wheelSitesAt(StringRef Path);

/// The folder above this program's bin/.
std::string installPrefix();

/// The folder of lib/spancc whose subfolders are searched last.
std::string extraToolkitsDir();

} // namespace spancc

#endif
