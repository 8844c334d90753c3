# This is a library of its own, so that the target `logs` can link it.
add_library(friends4_fuzz_log STATIC engine/libfuzzer_log.cpp)
friends4_build_quickly(friends4_fuzz_log)

if(FRIENDS4_PROGRAMS)
  file(GLOB sources CONFIGURE_DEPENDS engine/*.cpp engine/coverage/*.cpp commands/*.cpp)
  list(FILTER sources EXCLUDE REGEX "/(libfuzzer_log|main)[.]cpp$")
  friends4_add_untimed(friends4_fuzz SOURCES ${sources}
    LIBRARIES friends4_fuzz_log friends4_project friends4_outputs)
  friends4_add_data(engine/leaks.supp)
endif()
if(NOT FRIENDS4_PUZZLE)
  friends4_add_program(friends4-fuzz SOURCES commands/main.cpp LIBRARIES friends4_fuzz)
  return()
endif()

add_library(friends4_fuzz_formats STATIC boards/board_bytes.cpp boards/large_board.cpp)
target_link_libraries(friends4_fuzz_formats PUBLIC friends4::core)

# The linker takes the first file only for a target that lacks a `check_input` of its own.
add_library(friends4_board_target STATIC EXCLUDE_FROM_ALL harness/board_target.cpp harness/builds.cpp)
target_link_libraries(friends4_board_target PUBLIC friends4_answers friends4_fuzz_formats)

# With a fuzzing engine a target is a fuzzer. Without one it is a test that replays its seeds.
if(FRIENDS4_FUZZ_ENGINE)
  add_library(friends4_fuzz_entry OBJECT harness/libfuzzer_entry.cpp)
  target_link_libraries(friends4_fuzz_entry PUBLIC ${FRIENDS4_FUZZ_ENGINE})
  # Tracing comparisons helps to guess text. On cells it only makes each run several times slower.
  file(GLOB kernels ../core/src/representations/*.cpp)
  list(FILTER kernels EXCLUDE REGEX "/table\\.cpp$")
  set(others ${PROJECT_BINARY_DIR}/core/CMakeFiles/friends4_core.dir/Unity/unity_others_cxx.cxx)
  set_property(SOURCE ${kernels} ${others} TARGET_DIRECTORY friends4_core
    APPEND PROPERTY COMPILE_OPTIONS -fno-sanitize-coverage=trace-cmp)
  # Inlining more than the smallest functions, and these checks, would each double the kernels' build.
  # ASan still sees each bad access to the heap or a frame.
  set_property(SOURCE ${kernels} TARGET_DIRECTORY friends4_core APPEND PROPERTY COMPILE_OPTIONS
    -mllvm -inline-threshold=45 -mllvm -inlinehint-threshold=45
    -fno-sanitize=null,pointer-overflow,object-size,vptr -fno-sanitize-address-use-after-scope)
  # Neither the model nor the mutator is on trial, and both run for every input.
  set_property(SOURCE boards/board_bytes.cpp boards/large_board.cpp PROPERTY COMPILE_OPTIONS -O2 -fno-sanitize=all)
  foreach(target friends4_answers friends4_board_target)
    target_compile_options(${target} PRIVATE -O2 -fno-sanitize=all)
  endforeach()
elseif(FRIENDS4_TESTS)
  add_library(friends4_fuzz_entry OBJECT harness/replay_main.cpp)
endif()

# A target is one file. It is linked with what it includes, so that it waits for no other build.
function(friends4_add_fuzz_target source)
  get_filename_component(name ${source} NAME_WE)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${source})
  file(STRINGS ${source} includes REGEX "^#include")
  set(libraries friends4_fuzz_entry friends4_board_target)
  if(includes MATCHES "bench/run/")
    list(APPEND libraries friends4_readers friends4_fuzz_log)
  endif()
  if(includes MATCHES "props/laws")
    if(NOT TARGET friends4_laws)
      return()
    endif()
    list(APPEND libraries friends4_laws)
  endif()
  add_executable(fuzz-${name} ${source})
  target_link_libraries(fuzz-${name} PRIVATE ${libraries})

  set(seeds ${CMAKE_CURRENT_SOURCE_DIR}/corpus/${name})
  if(FRIENDS4_FUZZ_ENGINE)
    add_executable(planted-fuzz-${name} EXCLUDE_FROM_ALL ${source})
    target_link_libraries(planted-fuzz-${name} PRIVATE planted_grid
      $<$<STREQUAL:${name},batches>:planted_simd> ${libraries})
    set_target_properties(planted-fuzz-${name} PROPERTIES
      OUTPUT_NAME fuzz-${name} RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/planted)
  elseif(EXISTS ${seeds})
    add_test(NAME corpus-${name} COMMAND fuzz-${name} ${seeds})
    set_tests_properties(corpus-${name} PROPERTIES ENVIRONMENT FRIENDS4_EVERY_SOLVER=1)
  endif()
endfunction()

if(TARGET friends4_fuzz_entry)
  file(GLOB targets CONFIGURE_DEPENDS targets/*.cpp)
  foreach(source IN LISTS targets)
    friends4_add_fuzz_target(${source})
  endforeach()
endif()

if(NOT FRIENDS4_PROGRAMS)
  return()
endif()

friends4_add_untimed(friends4_fuzz_main
  SOURCES boards/main.cpp boards/inputs.cpp boards/own_targets.cpp boards/slowest.cpp boards/solution.cpp
  LIBRARIES friends4_fuzz friends4_fuzz_formats friends4_props)
friends4_add_program(friends4-fuzz
  OPTIMISED friends4_core friends4_answers
  LIBRARIES friends4_fuzz_main)

friends4_add_data(harness/libfuzzer_entry.cpp harness/target.hpp boards/mutator.hpp boards/slowest_driver.cpp boards/driver.cpp
  ../props/model.cpp ../props/model.hpp)
# Built here only so that the compilers and the linter see it.
add_library(friends4_solution_driver OBJECT commands/main.cpp boards/driver.cpp boards/slowest_driver.cpp)
target_include_directories(friends4_solution_driver PRIVATE boards harness ../props ../props/solution/adapters)
target_link_libraries(friends4_solution_driver PRIVATE friends4_support)

if(FRIENDS4_TESTS)
  add_subdirectory(tests)
endif()
