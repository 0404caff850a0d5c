spancc_add_library(CompDB USES Driver)
