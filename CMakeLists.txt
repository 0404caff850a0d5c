cmake_minimum_required(VERSION 3.25)
project(spancc VERSION 0.1.0 LANGUAGES C CXX)

if(SPANCC_PREBUILT)
  include(cmake/InstallPrebuilt.cmake)
  return()
endif()

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
# The time of a compile is spent inside LLVM, so optimising our own code harder would only slow its build.
set(CMAKE_CXX_FLAGS_RELEASE "-O1 -DNDEBUG")
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

# The build tree has the shape of an installation: bin/ and lib/spancc/.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(SPANCC_RESOURCE_DIR ${PROJECT_BINARY_DIR}/lib/spancc)
set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/archives)

include(cmake/LLVM.cmake)
include(cmake/AddLibrary.cmake)
include(cmake/Layout.cmake)

add_subdirectory(lib obj/lib)
add_subdirectory(tools/spancc obj/tools)
add_subdirectory(python obj/python)
add_subdirectory(test obj/test)
include(cmake/Install.cmake)
