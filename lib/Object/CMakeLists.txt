spancc_add_library(Object USES Target)
