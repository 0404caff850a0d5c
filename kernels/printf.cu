// The device's C library: printf, assert, malloc and free.

#include "check.h"
#include <cassert>
#include <cstring>
#include <unistd.h>

__global__ void report(int Count) {
  auto *Squares = static_cast<long long *>(malloc(Count * sizeof(long long)));
  assert(Squares);
  for (int I = 0; I < Count; ++I)
    Squares[I] = 1000000000LL * I * I;
  printf("%s %d %lld %.2f %c", "values", Count, Squares[Count - 1], 1.5f, 'x');
  free(Squares);
}

int main() {
  requireGpu();
  // The runtime writes a kernel's text to our standard output.
  FILE *Capture = std::tmpfile();
  int Terminal = dup(STDOUT_FILENO);
  dup2(fileno(Capture), STDOUT_FILENO);
  report<<<1, 1>>>(4);
  cudaError_t Status = cudaDeviceSynchronize();
  std::fflush(stdout);
  dup2(Terminal, STDOUT_FILENO);
  CHECK(Status);

  char Text[100] = "";
  std::rewind(Capture);
  if (std::fgets(Text, sizeof Text, Capture) &&
      std::strcmp(Text, "values 4 9000000000 1.50 x") == 0)
    return pass();
  std::printf("FAIL: the kernel printed '%s'\n", Text);
  return 1;
}
