# What users' programs get from spancc: its headers, clang's builtin headers and the device library.

file(COPY ${LLVM_LIBRARY_DIR}/clang/22/include/ DESTINATION ${SPANCC_RESOURCE_DIR}/clang/include
     PATTERN "*_wrappers" EXCLUDE PATTERN "hlsl*" EXCLUDE PATTERN "opencl*" EXCLUDE)

file(GLOB_RECURSE headers CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} include/*)
foreach(header IN LISTS headers)
  configure_file(${header} ${SPANCC_RESOURCE_DIR}/${header} COPYONLY)
endforeach()

file(GLOB sources CONFIGURE_DEPENDS device/*.cpp)
set(modules)
foreach(source IN LISTS sources)
  get_filename_component(name ${source} NAME_WE)
  add_custom_command(OUTPUT ${name}.bc DEPENDS ${source} device/Builtin.h
    COMMAND ${LLVM_TOOLS_DIR}/clang++ --target=nvptx64-nvidia-cuda -march=sm_100 -Xclang -target-feature
            -Xclang +ptx88 -std=c++20 -O1 -Xclang -disable-llvm-passes -Wall -Werror -ffp-contract=off
            -fno-strict-aliasing -fno-exceptions -fno-ident -nostdinc -emit-llvm -c ${source} -o ${name}.bc)
  list(APPEND modules ${name}.bc)
endforeach()
add_custom_command(OUTPUT ${SPANCC_RESOURCE_DIR}/builtins.bc DEPENDS ${modules}
  COMMAND ${LLVM_TOOLS_DIR}/llvm-link ${modules} -o ${SPANCC_RESOURCE_DIR}/builtins.bc)
add_custom_target(spancc-builtins ALL DEPENDS ${SPANCC_RESOURCE_DIR}/builtins.bc)
