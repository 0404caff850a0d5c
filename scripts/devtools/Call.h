// Calls a function with arguments from memory and stores its result, so that
// nothing is optimised away and a run can be compared with another.

#include <type_traits>
#include <utility>

/// Memory holds one row of slots for the results, then one for each argument.
/// A row has a slot for each thread.
struct alignas(32) Slot {
  char Bytes[32];
};

/// A type for the 128-bit atomics.
struct alignas(16) Wide {
  long long Low, High;
};

/// A pointer argument points at its slot; any other is the slot's contents.
template <typename T> __device__ decltype(auto) argument(Slot *Place) {
  if constexpr (std::is_pointer_v<T>)
    return reinterpret_cast<T>(Place);
  else
    return *reinterpret_cast<std::remove_reference_t<T> *>(Place);
}

template <typename... Parameters, typename Callee, size_t... Index>
__device__ void callIndexed(Slot *Slots, Callee Function,
                            std::index_sequence<Index...>) {
  Slot *Mine = Slots + blockIdx.x * blockDim.x + threadIdx.x;
  size_t Row = gridDim.x * blockDim.x;
  using Result = decltype(Function(argument<Parameters>(Mine)...));
  if constexpr (std::is_void_v<Result>)
    Function(argument<Parameters>(Mine + (Index + 1) * Row)...);
  else
    *reinterpret_cast<Result *>(Mine) =
        Function(argument<Parameters>(Mine + (Index + 1) * Row)...);
}

template <typename... Parameters, typename Callee>
__device__ void call(Slot *Slots, void (*)(Parameters...), Callee Function) {
  callIndexed<Parameters...>(Slots, Function,
                             std::index_sequence_for<Parameters...>());
}
