// The steps of generatePTX.

#ifndef SPANCC_LIB_BACKEND_STEPS_H
#define SPANCC_LIB_BACKEND_STEPS_H

#include "spancc/Backend/Backend.h"

namespace llvm {
class Module;
class TargetMachine;
} // namespace llvm

namespace spancc {

/// The first architecture that schedules the threads of a warp on their own.
constexpr unsigned Volta = 70;

/// Defines the functions and variables that nvcc has built in, from the device
/// library and libdevice.
Error linkBuiltins(llvm::Module &M, const BackendJob &Job);

/// Runs the optimiser, or under -G only what the code generator relies on.
void optimize(llvm::Module &M, llvm::TargetMachine &Machine, Arch Target,
              const DeviceOptions &Options);

/// Runs the code generator.
std::string emitPTX(llvm::Module &M, llvm::TargetMachine &Machine, Arch Target,
                    const DeviceOptions &Options);

/// Fails if optimised code still uses a host function.
Error checkHostCalls(const llvm::Module &M);

/// Puts the constant strings of "C" operands into their inline PTX.
Error spliceAssembly(llvm::Module &M);

/// Writes each function's __local_maxnreg__, which LLVM lacks, into its \p PTX.
void addRegisterLimits(const llvm::Module &M, std::string &PTX);

/// The lowest PTX ISA for \p M, inline PTX aside, as 10 * major + minor.
unsigned requiredPTXVersion(const llvm::Module &M, Arch Target);

} // namespace spancc

#endif
