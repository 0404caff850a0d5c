// What the host pass can do for the device pass.

#ifndef SPANCC_LIB_FRONTEND_DEVICEPASS_H
#define SPANCC_LIB_FRONTEND_DEVICEPASS_H

#include "spancc/Frontend/Passes.h"

namespace spancc {

/// Makes the preamble that the device pass needs if no header launches a
/// kernel.
void prepareDevicePass(const Source &Src, PassReport &Notes);

} // namespace spancc

#endif
