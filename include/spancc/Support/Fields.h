// Turns plain structures into bytes and back, for another process of the same
// build of spancc. A structure lists its members in `auto fields()`, by
// std::tie.

#ifndef SPANCC_SUPPORT_FIELDS_H
#define SPANCC_SUPPORT_FIELDS_H

#include "spancc/Support/LLVM.h"
#include <cstring>
#include <string>
#include <tuple>
#include <type_traits>

namespace spancc {

/// Calls \p Copy with the address and size of each run of bytes in \p Value.
/// A string or vector takes the length that \p Copy leaves for it.
template <class T, class Copier> void visitFields(T &Value, Copier &Copy) {
  if constexpr (std::is_trivially_copyable_v<T>) {
    Copy(&Value, sizeof Value);
  } else if constexpr (requires { Value.fields(); }) {
    std::apply([&](auto &...Field) { (visitFields(Field, Copy), ...); },
               Value.fields());
  } else {
    size_t Count = Value.size();
    Copy(&Count, sizeof Count);
    Value.resize(Count);
    if constexpr (std::is_trivially_copyable_v<typename T::value_type>)
      Copy(Value.data(), Count * sizeof(typename T::value_type));
    else
      for (auto &Element : Value)
        visitFields(Element, Copy);
  }
}

template <class T> std::string toBytes(T &Value) {
  std::string Bytes;
  auto Append = [&](const void *From, size_t Size) {
    Bytes.append(static_cast<const char *>(From), Size);
  };
  visitFields(Value, Append);
  return Bytes;
}

/// \p Bytes must be what toBytes gave.
template <class T> T fromBytes(StringRef Bytes) {
  T Value;
  auto Take = [&](void *To, size_t Size) {
    std::memcpy(To, Bytes.data(), Size);
    Bytes = Bytes.drop_front(Size);
  };
  visitFields(Value, Take);
  return Value;
}

} // namespace spancc

#endif
