spancc_add_library(Toolkit USES Target Support)
