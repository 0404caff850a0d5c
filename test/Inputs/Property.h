// What the seeded property tests share: a repeatable source of choices, and a
// check that shows the input which broke it.

#ifndef SPANCC_TEST_PROPERTY_H
#define SPANCC_TEST_PROPERTY_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/raw_ostream.h"
#include <cstdlib>
#include <random>

namespace spancc::test {

/// Makes the same choices on every run and with every standard library.
class Random {
public:
  explicit Random(unsigned Seed) : Engine(Seed) {}

  /// Returns a number in [0, Limit).
  size_t below(size_t Limit) { return Engine() % Limit; }
  bool coin() { return below(2) == 0; }
  template <typename Range> const auto &pick(const Range &Choices) {
    return *std::next(std::begin(Choices), below(std::size(Choices)));
  }

private:
  std::mt19937_64 Engine;
};

/// Ends the test with a failure unless \p Holds.
inline void require(bool Holds, llvm::StringRef Property,
                    llvm::StringRef Input) {
  if (Holds)
    return;
  llvm::errs() << "does not hold: " << Property << "\ninput: \"";
  llvm::errs().write_escaped(Input) << "\"\n";
  std::exit(1);
}

} // namespace spancc::test

#endif
