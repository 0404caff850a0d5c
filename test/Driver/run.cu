// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: %nvcc --run %s -cudart shared --run-args 'a,b c' > out || test $? = 4
// RUN: FileCheck %s --input-file=out --match-full-lines
// CHECK: c no error

// Meson runs a finished program so, with the quotes in argv.
// RUN: %nvcc --run '"a.out"' > out || test $? = 1
// RUN: grep 'a.out no error' out

#include <stdio.h>

int main(int Count, char **Words) {
  printf("%s %s\n", Words[Count - 1], cudaGetErrorString(cudaSuccess));
  return Count;
}
