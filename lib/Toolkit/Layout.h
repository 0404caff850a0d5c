// The ways in which a toolkit lies on disk.

#ifndef SPANCC_LIB_TOOLKIT_LAYOUT_H
#define SPANCC_LIB_TOOLKIT_LAYOUT_H

#include "Places.h"
#include "spancc/Toolkit/Toolkit.h"

namespace spancc {

/// The toolkits whose runtime headers are at \p Where, newest first, with no
/// build number. Wheels take the pieces that they lack from the wheels of the
/// same major in \p Others: an isolated pip build has the runtime of its own
/// torch, while the user's environment has the rest.
std::vector<Toolkit> readToolkits(const Place &Where, ArrayRef<Place> Others);

} // namespace spancc

#endif
