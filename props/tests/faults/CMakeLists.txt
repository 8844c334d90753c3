# Real code with faults planted in it. A program that links one of these objects does not take that
# code from the library.
function(friends4_add_planted name source)
  add_library(${name} OBJECT EXCLUDE_FROM_ALL ${source})
  foreach(kernel_file IN LISTS ARGN)
    set(original ${PROJECT_SOURCE_DIR}/core/src/representations/${kernel_file})
    set(copy ${CMAKE_CURRENT_BINARY_DIR}/${name}/core/src/representations/${kernel_file})
    add_custom_command(OUTPUT ${copy} DEPENDS ${original} plant.cmake VERBATIM
      COMMAND ${CMAKE_COMMAND} -DFROM=${original} -DTO=${copy} -P ${CMAKE_CURRENT_SOURCE_DIR}/plant.cmake)
    target_sources(${name} PRIVATE ${copy})
  endforeach()
  target_include_directories(${name} BEFORE PRIVATE
    ${CMAKE_CURRENT_BINARY_DIR}/${name} ${PROJECT_SOURCE_DIR}/core/src/representations)
  target_compile_options(${name} PRIVATE -w -O1 -include ${CMAKE_CURRENT_SOURCE_DIR}/faults.hpp)
  target_compile_definitions(${name} PRIVATE FRIENDS4_QUICK_BUILD)
  target_link_libraries(${name} PUBLIC friends4::core)
  set_target_properties(${name} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
endfunction()

friends4_add_planted(planted_grid "" grid.cpp)
friends4_add_planted(planted_bitplanes "" bitplanes.cpp bitplanes/stack-inl.hpp)
friends4_add_planted(planted_falls ../../exhaustive/falls.cpp simd/lanes-inl.hpp)
friends4_add_planted(planted_simd "" simd.cpp)
target_compile_definitions(planted_simd PRIVATE HWY_COMPILE_ONLY_STATIC)
foreach(target planted_bitplanes planted_falls planted_simd)
  target_link_libraries(${target} PRIVATE hwy::hwy)
endforeach()
