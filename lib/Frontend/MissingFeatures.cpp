#include "MissingFeatures.h"
#include "llvm/Support/Regex.h"

namespace spancc {

namespace {
struct Feature {
  const char *Names; ///< A regular expression for what the error quotes.
  /// What the error or its notes must also mention, to tell overloads apart.
  const char *Context;
  const char *Description;
  unsigned FirstArch;
};
} // namespace

static constexpr Feature Features[] = {
    {"atomic(Min|Max|And|Or|Xor)", "long", "64-bit atomic logic", 32},
    {"__ld(cg|cv)|__st(cg|wt)", "", "this cache operation", 32},
    {"__h(add|sub|mul|fma|div|neg|eq|ne|lt|le|gt|ge|isnan|abs)[a-z0-9_]*|"
     "h2?(sqrt|rsqrt|exp|log|sin|cos|rcp)[0-9]*",
     "", "half-precision arithmetic", 53},
    {"atomic[A-Za-z]+_(block|system)", "", "a scoped atomic", 60},
    {"atomicAdd", "'double \\*'", "atomicAdd on double", 60},
    {"atomicAdd", "from '(__)?half2 \\*'", "atomicAdd on __half2", 60},
    {"__dp[24]a(_lo|_hi)?", "", "the integer dot product", 61},
    {"atomicAdd", "from '(__)?half \\*'", "atomicAdd on __half", 70},
    {"atomicCAS", "from 'unsigned short \\*'", "16-bit atomicCAS", 70},
    {"__match_(any|all)_sync", "", "warp matching", 70},
    {"__nanosleep", "", "__nanosleep", 70},
    {"nvcuda|wmma|(nvcuda::)?wmma::.*", "", "the tensor core API (wmma)", 70},
    {"__reduce_[a-z]+_sync", "", "warp reduction", 80},
    {"tf32|__float_to_tf32", "", "the tf32 format", 80},
    {"atomicAdd", "from '(__)?nv_bfloat162? \\*'", "atomicAdd on bfloat16", 80},
    {"atomicAdd", "from 'float[24] \\*'", "atomicAdd on a vector", 90},
    {"this_cluster|cluster_group|__cluster[A-Za-z_]*", "",
     "the thread block cluster", 90},
    {"__f(fma|add|mul)2_r[nzdu]", "", "paired float arithmetic", 100},
};

void explainMissingFeatures(PassReport &Report, Arch Target) {
  for (std::string &Text : Report.Diagnostics) {
    const auto *Missing = llvm::find_if(Features, [&](const Feature &F) {
      std::string Quoted = std::string("error: [^\n]*'(") + F.Names + ")'";
      return Target.Number < F.FirstArch && llvm::Regex(Quoted).match(Text) &&
             (!*F.Context || llvm::Regex(F.Context).match(Text));
    });
    if (Missing != std::end(Features))
      Text += (Twine("spancc: note: ") + Missing->Description + " needs " +
               Arch{Missing->FirstArch}.realName() +
               " or later; drop the older targets, or guard the code with "
               "'#if __CUDA_ARCH__ >= " +
               Twine(Missing->FirstArch * 10) + "'\n")
                  .str();
  }
}

} // namespace spancc
