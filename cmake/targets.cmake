# The kinds of target that the folders' CMakeLists.txt add.

if(FRIENDS4_PROGRAMS)
  add_custom_target(programs)
endif()

# Code that is never timed. Nearly all of its build time would go to other libraries' templates, so
# it is compiled as one file, hardly optimised. File-local names must be unique within it.
function(friends4_build_quickly target)
  # With g++, -Og compiles as quickly as -O0. With clang it is -O1.
  target_compile_options(${target} PRIVATE $<IF:$<CXX_COMPILER_ID:GNU>,-Og,-O0>)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  # The rest is the kernels, which the fuzzers check so, and the programs that tests measure.
  if(FRIENDS4_SANITIZE)
    target_compile_options(${target} PRIVATE -fsanitize=address,undefined -fno-sanitize-recover=all)
    target_link_options(${target} PUBLIC -fsanitize=address,undefined)
  endif()
endfunction()

function(friends4_add_untimed name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
  add_library(${name} STATIC ${arg_SOURCES})
  target_link_libraries(${name} PUBLIC ${arg_LIBRARIES} friends4_support)
  friends4_build_quickly(${name})
endfunction()

# Of a template that several files instantiate, the linker keeps the first copy. So the objects of
# the OPTIMISED targets go first, or timed code could end up calling an unoptimised std::vector.
function(friends4_add_program name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;OPTIMISED;LIBRARIES")
  add_executable(${name} ${arg_SOURCES})
  foreach(target IN LISTS arg_OPTIMISED)
    target_sources(${name} PRIVATE $<TARGET_OBJECTS:${target}>)
  endforeach()
  target_link_libraries(${name} PRIVATE ${arg_LIBRARIES})
  add_dependencies(programs ${name})
  install(TARGETS ${name})
endfunction()

# Files that the programs read at run time, from ../share/friends4 as seen from themselves.
function(friends4_add_data)
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/friends4)
  foreach(file IN LISTS ARGN)
    configure_file(${file} ${PROJECT_BINARY_DIR}/share/friends4/ COPYONLY)
  endforeach()
  install(FILES ${ARGN} DESTINATION share/friends4)
endfunction()

if(FRIENDS4_TESTS)
  enable_testing()
  find_package(GTest REQUIRED)
  include(GoogleTest)
endif()

function(friends4_add_tests name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES;PROPERTIES")
  add_executable(${name} ${arg_SOURCES})
  target_link_libraries(${name} PRIVATE ${arg_LIBRARIES} GTest::gmock GTest::gtest_main)
  friends4_build_quickly(${name})
  # A test that a busy machine could fail has InRealTime in its name, and is left to .ci/nightly.
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST PROPERTIES TIMEOUT 600 ${arg_PROPERTIES})
endfunction()
