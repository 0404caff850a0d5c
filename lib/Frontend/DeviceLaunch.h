// Kernels that device code launches with <<<...>>>.

#ifndef SPANCC_LIB_FRONTEND_DEVICELAUNCH_H
#define SPANCC_LIB_FRONTEND_DEVICELAUNCH_H

namespace llvm {
class Module;
} // namespace llvm

namespace spancc {

/// clang launches through the device runtime's first interface, which refuses
/// cudaStreamTailLaunch. This moves each launch to the second, as nvcc uses.
void modernizeDeviceLaunches(llvm::Module &M);

} // namespace spancc

#endif
