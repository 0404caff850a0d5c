// Barriers, fences, and the operations of warps and clusters.

#include "Builtin.h"

BUILTIN(void, __threadfence_block) { __nvvm_membar_cta(); }
BUILTIN(void, __threadfence) { __nvvm_membar_gl(); }
BUILTIN(void, __threadfence_system) { __nvvm_membar_sys(); }
BUILTIN(void, __syncthreads) { __syncthreads(); }
BUILTIN(I32, __syncthreads_count, I32 P) { return __nvvm_bar0_popc(P); }
BUILTIN(I32, __syncthreads_and, I32 P) { return __nvvm_bar0_and(P); }
BUILTIN(I32, __syncthreads_or, I32 P) { return __nvvm_bar0_or(P); }

BUILTIN(I32, __any, I32 P) { return __nvvm_vote_any(P); }
BUILTIN(I32, __all, I32 P) { return __nvvm_vote_all(P); }
BUILTIN(U32, __ballot, I32 P) { return __nvvm_vote_ballot(P); }

// Where NVIDIA's headers redeclare one of clang's builtins with other types,
// it is an ordinary function.
#define VOTE(Mode)                                                             \
  BUILTIN(I32, __nvvm_vote_##Mode##_sync, U32 Mask, I32 P) {                   \
    return __nvvm_vote_##Mode##_sync(Mask, P);                                 \
  }
VOTE(all)
VOTE(any)
VOTE(uni)
VOTE(ballot)

BUILTIN(void, __nvvm_bar_warp_sync, U32 Mask) { __nvvm_bar_warp_sync(Mask); }
BUILTIN(void, __nvvm_barrier_sync, U32 Id) { __nvvm_barrier_sync(Id); }
BUILTIN(void, __nvvm_barrier_sync_cnt, U32 Id, U32 Count) {
  __nvvm_barrier_sync_cnt(Id, Count);
}
BUILTIN(U32, __nvvm_fns, U32 Mask, U32 Base, I32 Offset) {
  return __nvvm_fns(Mask, Base, Offset);
}

#define SHUFFLE(Mode)                                                          \
  BUILTIN(I32, __nvvm_shfl_##Mode##_sync, U32 Mask, I32 Value, I32 Lane,       \
          I32 Clamp) {                                                         \
    return __nvvm_shfl_sync_##Mode##_i32(Mask, Value, Lane, Clamp);            \
  }
SHUFFLE(idx)
SHUFFLE(up)
SHUFFLE(down)
SHUFFLE(bfly)

#define MATCH(Bits, Type, Suffix)                                              \
  BUILTIN(U32, __match##Bits##_any_sync, U32 Mask, Type Value) {               \
    return __nvvm_match_any_sync_##Suffix(Mask, Value);                        \
  }                                                                            \
  BUILTIN(U32, __match##Bits##_all_sync, U32 Mask, Type Value, I32 *Same) {    \
    return __nvvm_match_all_sync_##Suffix##p(Mask, Value, Same);               \
  }
MATCH(32, U32, i32)
MATCH(64, U64, i64)

#define REDUCE(Name, Operation)                                                \
  BUILTIN(I32, __reduce_##Name##_impl, U32 Mask, I32 Value) {                  \
    return __nvvm_redux_sync_##Operation(Value, Mask);                         \
  }
REDUCE(add_sync_signed, add)
REDUCE(min_sync_signed, min)
REDUCE(max_sync_signed, max)
REDUCE(add_sync_unsigned, add)
REDUCE(min_sync_unsigned, umin)
REDUCE(max_sync_unsigned, umax)
REDUCE(and_sync_unsigned, and)
REDUCE(or_sync_unsigned, or)
REDUCE(xor_sync_unsigned, xor)

#define CLUSTER_REGISTER(Name, Register)                                       \
  BUILTIN(void, __nv_##Name##_impl, U32 *X, U32 *Y, U32 *Z) {                  \
    *X = __nvvm_read_ptx_sreg_##Register##_x();                                \
    *Y = __nvvm_read_ptx_sreg_##Register##_y();                                \
    *Z = __nvvm_read_ptx_sreg_##Register##_z();                                \
  }
CLUSTER_REGISTER(clusterDim, cluster_nctaid)
CLUSTER_REGISTER(clusterRelativeBlockIdx, cluster_ctaid)
CLUSTER_REGISTER(clusterGridDimInClusters, nclusterid)
CLUSTER_REGISTER(clusterIdx, clusterid)

BUILTIN(U32, __nv_clusterDimIsSpecifed_impl) {
  return __nvvm_is_explicit_cluster();
}
BUILTIN(U32, __nv_clusterRelativeBlockRank_impl) {
  return __nvvm_read_ptx_sreg_cluster_ctarank();
}
BUILTIN(U32, __nv_clusterSizeInBlocks_impl) {
  return __nvvm_read_ptx_sreg_cluster_nctarank();
}
BUILTIN(U32, __nv_isClusterShared_impl, const void *P) {
  return __nvvm_isspacep_shared_cluster(P);
}
BUILTIN(void *, __nv_cluster_map_shared_rank_impl, void *P, I32 Rank) {
  return __nvvm_mapa(P, Rank);
}
BUILTIN(U32, __nv_cluster_query_shared_rank_impl, void *P) {
  return __nvvm_getctarank(P);
}
BUILTIN(void, __nv_cluster_barrier_arrive_impl) {
  __nvvm_barrier_cluster_arrive();
}
BUILTIN(void, __nv_cluster_barrier_arrive_relaxed_impl) {
  __nvvm_barrier_cluster_arrive_relaxed();
}
BUILTIN(void, __nv_cluster_barrier_wait_impl) { __nvvm_barrier_cluster_wait(); }
BUILTIN(void, __nv_threadfence_cluster_impl) { __nvvm_fence_sc_cluster(); }
