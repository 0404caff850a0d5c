# spancc_lay_out(TARGET) has BOLT put the machine code that runs most side by side, going by a recorded profile. That
# takes a quarter off the time of a compile. The profile steers only the order of code: one that is stale costs speed.

option(SPANCC_LAYOUT "Reorder the compiler's machine code after each link, which takes most of a minute and 3 GB" ON)

function(spancc_lay_out target)
  if(NOT SPANCC_LAYOUT)
    file(REMOVE ${CMAKE_CURRENT_BINARY_DIR}/as-linked)
    return()
  endif()
  find_program(SPANCC_BOLT llvm-bolt PATHS ${LLVM_TOOLS_DIR} NO_DEFAULT_PATH)
  if(NOT SPANCC_BOLT)
    message(WARNING "${LLVM_TOOLS_DIR} has no llvm-bolt, so compiles will take a third longer; "
                    "run scripts/setup, or set SPANCC_LAYOUT=OFF")
    return()
  endif()

  set(inputs ${CMAKE_CURRENT_SOURCE_DIR}/layout)
  target_sources(${target} PRIVATE ${inputs}/Room.cpp)
  target_link_options(${target} PRIVATE -Wl,--emit-relocs)
  set_property(TARGET ${target} APPEND PROPERTY LINK_DEPENDS ${inputs}/profile.tar.xz)
  # The program as linked is kept for scripts/profile, and for the test that both give the same objects.
  add_custom_command(TARGET ${target} POST_BUILD
    COMMAND ${CMAKE_COMMAND} -E rename $<TARGET_FILE:${target}> as-linked
    COMMAND ${CMAKE_COMMAND} -E tar xf ${inputs}/profile.tar.xz
    COMMAND ${SPANCC_BOLT} as-linked -o $<TARGET_FILE:${target}> --data=profile.fdata --lite --reorder-blocks=ext-tsp
            --reorder-functions=cdsort --split-functions --split-all-cold --no-huge-pages --no-threads
            --log-file=bolt.log)
endfunction()
