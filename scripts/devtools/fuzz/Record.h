// The struct that each random kernel takes by value.

#ifndef SPANCC_SCRIPTS_DEVTOOLS_FUZZ_RECORD_H
#define SPANCC_SCRIPTS_DEVTOOLS_FUZZ_RECORD_H

struct alignas(8) Record {
  int Ints[4];
  float Reals[2];
  short Shorts[2];
  unsigned char Bytes[4];
};

#endif
