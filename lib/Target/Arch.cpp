#include "spancc/Target/Arch.h"

namespace spancc {

std::string Arch::str() const {
  return std::to_string(Number) + (Scope == ArchScope::Specific ? "a"
                                   : Scope == ArchScope::Family ? "f"
                                                                : "");
}

std::string Arch::dottedName() const {
  return str().insert(std::to_string(Number / 10).size(), ".");
}

} // namespace spancc
