spancc_add_library(CompDB USES Driver)
foreach(header editor.h fallback/curand_mtgp32_kernel.h)
  configure_file(Shipped/${header} ${SPANCC_RESOURCE_DIR}/editor/${header} COPYONLY)
endforeach()
