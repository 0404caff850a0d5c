// Asking another program about itself, once for as long as it stays the same.

#ifndef SPANCC_LIB_TOOLKIT_PROBE_H
#define SPANCC_LIB_TOOLKIT_PROBE_H

#include "Files.h"

namespace spancc {

/// The stdout and then the stderr of \p Command, which must succeed. The answer
/// is cached until the file \p Program or the text \p Context changes.
Expected<std::string> probe(StringRef Program, ArrayRef<std::string> Command,
                            StringRef Context = "");

/// The release and build number of the ptxas at \p Path.
Expected<VersionTuple> probeAssembler(StringRef Path);

} // namespace spancc

#endif
