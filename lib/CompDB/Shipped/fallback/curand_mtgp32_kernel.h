// clang's CUDA wrapper always includes this header of cuRAND. This empty one is
// found only where the toolkit has no cuRAND.
