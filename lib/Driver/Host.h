// The host compiler's work: sources that are not CUDA, links and archives.

#ifndef SPANCC_LIB_DRIVER_HOST_H
#define SPANCC_LIB_DRIVER_HOST_H

#include "Planner.h"

namespace spancc {

std::vector<std::string> prefixEach(StringRef Flag,
                                    ArrayRef<std::string> Values);

/// Adds the job that compiles \p In, or under -E and -M preprocesses it. The
/// compiler writes \p Output itself, since it names other files after it.
void planHostCompile(Planner &P, const Input &In, StringRef Output);

/// Under -Xcompiler -v, adds a job that prints the host compiler's search list,
/// as its compile of a CUDA source would with nvcc. CMake reads that list.
void planSearchList(Planner &P, StringRef SourcePath);

Error planHostLink(Planner &P, ArrayRef<Input> Inputs, StringRef Output);

Error planArchive(Planner &P, ArrayRef<Input> Inputs, StringRef Output);

/// The host compiler's command for \p Inv, which IsHostCommand: the same words
/// and, where there is a toolkit, its headers and runtime after them.
Expected<std::vector<std::string>> describeHostCommand(const Invocation &Inv);

} // namespace spancc

#endif
