spancc_add_library(Target USES Support)
