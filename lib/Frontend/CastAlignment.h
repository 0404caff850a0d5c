// `*reinterpret_cast<float4 *>(&Tile[I])` is how CUDA code asks for a vector
// access. clang gives it the alignment of Tile's elements; nvcc, of float4.

#ifndef SPANCC_LIB_FRONTEND_CASTALIGNMENT_H
#define SPANCC_LIB_FRONTEND_CASTALIGNMENT_H

namespace clang {
class Decl;
} // namespace clang

namespace spancc {

/// If \p D is a function, makes the casts in its body promise the alignment of
/// the types that they name.
void trustCastAlignments(const clang::Decl &D);

} // namespace spancc

#endif
