spancc_add_library(Toolkit USES Object)
