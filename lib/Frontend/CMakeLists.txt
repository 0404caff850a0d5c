spancc_add_library(Frontend USES Target)
