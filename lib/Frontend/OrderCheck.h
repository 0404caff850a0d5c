// The same declarations can mean something else in another order, as a name
// finds only what is declared before it. This looks each name up again, as it
// would be in the order in which the source includes its headers.

#ifndef SPANCC_LIB_FRONTEND_ORDERCHECK_H
#define SPANCC_LIB_FRONTEND_ORDERCHECK_H

#include "spancc/Support/LLVM.h"

namespace spancc {

class ParsedUnit;
class Reordering;

/// Fails where the orders may differ: in the instantiations that \p Unit uses
/// and, if this \p IsFirst of the sources with these orders, in all headers.
Error checkOrder(ParsedUnit &Unit, Reordering &Orders, bool IsFirst);

} // namespace spancc

#endif
