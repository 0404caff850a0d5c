// Parses a source, after a given preamble or with none.

#ifndef SPANCC_LIB_FRONTEND_ATTEMPT_H
#define SPANCC_LIB_FRONTEND_ATTEMPT_H

#include "Parse.h"

namespace spancc {

class Continuation;

/// Parses again for as long as there are errors that a repair can mend. It
/// fails if the preamble cannot be used or, with \p MayDecline, seems too
/// short.
Expected<PassReport> parseAndMend(const ParseRequest &Request,
                                  Continuation *After, bool MayDecline);

} // namespace spancc

#endif
