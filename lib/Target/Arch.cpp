#include "spancc/Target/Arch.h"

namespace spancc {

std::string Arch::str() const {
  return std::to_string(Number) + (Scope == ArchScope::Specific ? "a"
                                   : Scope == ArchScope::Family ? "f"
                                                                : "");
}

} // namespace spancc
