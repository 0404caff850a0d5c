// A driver for CUDA release VERSION with one GPU of architecture ARCH.

#include <string.h>

int cuInit(unsigned Flags) { return 0; }

int cuDriverGetVersion(int *Version) {
  *Version = VERSION;
  return 0;
}

int cuDeviceGetCount(int *Count) {
  *Count = 1;
  return 0;
}

int cuDeviceGet(int *Device, int Index) {
  *Device = Index;
  return 0;
}

int cuDeviceGetAttribute(int *Value, int Attribute, int Device) {
  enum { ComputeCapabilityMajor = 75 };
  *Value = Attribute == ComputeCapabilityMajor ? ARCH / 10 : ARCH % 10;
  return 0;
}

int cuDeviceGetName(char *Name, int Size, int Device) {
  strncpy(Name, "Test GPU", Size);
  return 0;
}
