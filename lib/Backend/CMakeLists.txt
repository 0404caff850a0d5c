spancc_add_library(Backend USES Target)
