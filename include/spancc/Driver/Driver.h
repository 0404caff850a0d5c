// One nvcc command, from its parsed options to its outputs.

#ifndef SPANCC_DRIVER_DRIVER_H
#define SPANCC_DRIVER_DRIVER_H

#include "spancc/Options/Invocation.h"

namespace spancc {

/// Does what \p Inv asks. With --run, and for a host command, success means
/// that this process has become the other program.
Error runDriver(const Invocation &Inv);

} // namespace spancc

#endif
