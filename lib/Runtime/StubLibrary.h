// The description of one library's stand-in, and the steps that build it.

#ifndef SPANCC_LIB_RUNTIME_STUBLIBRARY_H
#define SPANCC_LIB_RUNTIME_STUBLIBRARY_H

#include "spancc/Runtime/LazyCUDA.h"
#include <map>
#include <optional>

namespace spancc {

/// What is fixed about a library. Its functions come from the toolkit.
struct LibraryInfo {
  StringRef Name;       ///< As after -l.
  StringRef Prefix;     ///< Of its functions.
  StringRef Headers;    ///< Separated by spaces.
  StringRef StatusType; ///< What most of its functions return.
  unsigned AbsentStatus;
  StringRef AbsentName; ///< The enumerator of AbsentStatus.

  bool isRuntime() const { return Name == "cudart"; }
};

/// What a function gives its caller where the library is absent.
enum class Fallback : uint8_t {
  Status,
  Text,    ///< The name of the status, with the cause.
  Zero,    ///< For a number, a pointer or nothing.
  Count,   ///< Status, and 0 through its first argument.
  OutText, ///< Status, and Text through its second argument.
  Channel, ///< The structure that cudaCreateChannelDesc makes of its arguments.
};

struct StubLibrary {
  const LibraryInfo *Info = nullptr;
  std::string Soname;
  std::vector<std::string> Needs;
  std::map<std::string, Fallback, std::less<>> Functions;
};

/// Reads the library's exports and headers; none where the toolkit lacks it.
Expected<std::optional<StubLibrary>> describeLibrary(const LibraryInfo &Info,
                                                     const LazyToolkit &Kit);

/// The object file with one stub for each function.
Expected<std::string> assembleStubs(const StubLibrary &Library);

} // namespace spancc

#endif
