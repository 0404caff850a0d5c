# With SPANCC_PREBUILT, nothing is compiled: installing, and so the wheel, takes the compiler of that build folder.

cmake_path(ABSOLUTE_PATH SPANCC_PREBUILT BASE_DIRECTORY ${PROJECT_SOURCE_DIR} OUTPUT_VARIABLE prebuilt)
if(NOT EXISTS "${prebuilt}/bin/spancc")
  message(FATAL_ERROR "SPANCC_PREBUILT names '${prebuilt}', which has no bin/spancc; run scripts/build first")
endif()
install(CODE "
  execute_process(COMMAND \"${CMAKE_COMMAND}\" --install \"${prebuilt}\" --prefix \"\${CMAKE_INSTALL_PREFIX}\"
                          --component compiler --strip COMMAND_ERROR_IS_FATAL ANY)
" COMPONENT compiler)
