// -ccbin chooses the C++ library that both passes see.
// RUN: %nvcc -ccbin g++-11 %s -o %t && %t | grep -x 'gcc 11, libstdc++ 11'

#include <cstdio>
#include <string>

static_assert(_GLIBCXX_RELEASE == 11);

int main() {
  std::printf("gcc %d, libstdc++ %s\n", __GNUC__,
              std::to_string(_GLIBCXX_RELEASE).c_str());
}
