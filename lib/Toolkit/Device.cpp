#include "spancc/Toolkit/Device.h"
#include "Files.h"
#include "spancc/Support/Message.h"
#include <array>
#include <dlfcn.h>

namespace spancc {

// From cuda.h, which spancc is built without.
static constexpr int ErrorNoDevice = 100;
static constexpr int ComputeCapabilityMajor = 75;
static constexpr int ComputeCapabilityMinor = 76;

template <typename... Types>
static int callDriver(void *Library, const char *Name, Types... Arguments) {
  auto *Function = reinterpret_cast<int (*)(Types...)>(dlsym(Library, Name));
  return Function ? Function(Arguments...) : -1;
}

/// libcuda.so.1 is a link to a file such as libcuda.so.580.65.06.
static std::optional<VersionTuple> readDriverVersion(void *Library) {
  Dl_info Info;
  if (!dladdr(dlsym(Library, "cuInit"), &Info))
    return std::nullopt;
  std::optional<VersionTuple> Version =
      leadingVersion(filename(realPath(Info.dli_fname)).split(".so.").second);
  return Version && Version->getMajor() > 1 ? Version : std::nullopt;
}

static Expected<Device> queryDevice(void *Library, int Index) {
  int Handle = 0, Major = 0, Minor = 0;
  std::array<char, 256> Name = {};
  if (callDriver(Library, "cuDeviceGet", &Handle, Index) ||
      callDriver(Library, "cuDeviceGetAttribute", &Major,
                 ComputeCapabilityMajor, Handle) ||
      callDriver(Library, "cuDeviceGetAttribute", &Minor,
                 ComputeCapabilityMinor, Handle) ||
      callDriver(Library, "cuDeviceGetName", Name.data(), int(Name.size() - 1),
                 Handle))
    return makeError("NVIDIA's driver does not describe GPU " + Twine(Index));
  return Device{Name.data(), Arch{unsigned(10 * Major + Minor)}};
}

Expected<DeviceDriver> queryDeviceDriver() {
  void *Library = dlopen("libcuda.so.1", RTLD_LAZY);
  if (!Library)
    return makeError("NVIDIA's driver (libcuda.so.1) is not installed");
  int Count = 0, Version = 0;
  int Status = callDriver(Library, "cuInit", 0U);
  if (Status == 0)
    Status = callDriver(Library, "cuDeviceGetCount", &Count);
  if (Status != 0 && Status != ErrorNoDevice)
    return makeError("NVIDIA's driver does not start (CUDA error " +
                     Twine(Status) + ")");

  DeviceDriver Driver;
  callDriver(Library, "cuDriverGetVersion", &Version);
  Driver.CUDAVersion = decodeCUDAVersion(Version);
  Driver.Version = readDriverVersion(Library);
  for (int Index = 0; Index < Count; ++Index) {
    Expected<Device> GPU = queryDevice(Library, Index);
    if (!GPU)
      return GPU.takeError();
    Driver.Devices.push_back(std::move(*GPU));
  }
  return Driver;
}

} // namespace spancc
