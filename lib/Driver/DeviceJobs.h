// The jobs after the frontend: bitcode to PTX, PTX to cubins, images to a fat
// binary, and that into an object.

#ifndef SPANCC_LIB_DRIVER_DEVICEJOBS_H
#define SPANCC_LIB_DRIVER_DEVICEJOBS_H

#include "Images.h"
#include "spancc/Backend/Backend.h"

namespace spancc {

/// What the jobs for one source, or for one device link, have in common.
struct Unit {
  std::string Subject; ///< As Job::Subject.
  std::string Stem;    ///< From Planner::claimStem.
  DeviceOptions Device;
  /// It comes of a device link, so that it is no longer relocatable.
  bool IsLinked = false;
};

/// An image, and the files that jobs make for it.
struct ImageFile {
  Image What;
  std::string Path;
  /// The PTX that it is or came from; empty where that is unknown.
  std::string PTX;
};

BackendJob describeBackend(const Planner &P, const Unit &U, Arch Virtual);

/// Runs \p Work and writes its PTX.
Error writePTX(const BackendJob &Work, StringRef Path);

/// The options of ptxas that change the code. They are stored with PTX, for the
/// driver's JIT and for nvlink.
std::vector<std::string> codeFlagsForPtxas(const Invocation &Inv,
                                           const DeviceOptions &Device);

/// Adds the jobs that make \p Images, which share a virtual architecture, from
/// the file \p PTX. Their files' names start with \p Stem.
std::vector<ImageFile> planAssembly(Planner &P, const Unit &U, StringRef Stem,
                                    StringRef PTX, ArrayRef<Image> Images);

/// Adds the job that packs \p Images, and returns the fat binary's path. With a
/// \p HostObject, it is the path of that object with the fat binary in it.
std::string planPacking(Planner &P, const Unit &U, ArrayRef<ImageFile> Images,
                        StringRef HostObject = "");

} // namespace spancc

#endif
