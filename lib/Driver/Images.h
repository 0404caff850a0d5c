// Which images a command's targets become, given the ptxas programs at hand.

#ifndef SPANCC_LIB_DRIVER_IMAGES_H
#define SPANCC_LIB_DRIVER_IMAGES_H

#include "Planner.h"

namespace spancc {

struct Image {
  CodeTarget Target;
  /// The ptxas that assembles it or, for PTX, checks it. Null for LTO, and for
  /// PTX that is too new for all of them.
  const Assembler *Ptxas = nullptr;
  /// What that ptxas takes it for. It is later than the target of PTX that
  /// every ptxas has dropped.
  Arch AssembledAs;
};

/// \p Target with its ptxas. SASS that none can assemble comes back as PTX.
Image chooseImage(ArrayRef<Assembler> Assemblers, CodeTarget Target);

/// The images that a source needs for \p Makes, SASS first. It warns of SASS
/// that became PTX, and of GPUs that the runtime cannot drive.
Expected<std::vector<Image>> chooseImages(Planner &P, Goal Makes);

/// Why \p A cannot be had as SASS, and what to do about it.
Error missingAssembler(Arch A);

} // namespace spancc

#endif
