cmake_minimum_required(VERSION 3.22)
project(friends4 VERSION 1.0.0 LANGUAGES CXX
  DESCRIPTION "A fast Friends4Block solver with benchmarks, fuzzers and property checks")

# A project that embeds this one gets the library alone, and needs none of the programs' packages.
option(FRIENDS4_PROGRAMS "Build the programs and the benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(FRIENDS4_TESTS "Build the tests" ${FRIENDS4_PROGRAMS})
option(FRIENDS4_WERROR "Treat warnings as errors" OFF)
set(FRIENDS4_FUZZ_ENGINE "" CACHE STRING "What the fuzz targets link with, such as -fsanitize=fuzzer")

if(PROJECT_IS_TOP_LEVEL)
  if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release)
  endif()
  set(CMAKE_CXX_STANDARD 20)
  set(CMAKE_CXX_EXTENSIONS OFF)
  set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
  add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion
    $<$<BOOL:${FRIENDS4_WERROR}>:-Werror>)
endif()

include(GNUInstallDirs)

if(FRIENDS4_PROGRAMS)
  find_package(CLI11 2.1 REQUIRED)
  find_package(fmt 8 REQUIRED)
  find_package(nlohmann_json 3.10 REQUIRED)
  add_custom_target(programs)

  # For sources that are mostly a library's templates, and where no time is spent.
  function(friends4_build_quickly)
    set_property(SOURCE ${ARGN} APPEND PROPERTY COMPILE_OPTIONS -O0)
  endfunction()

  function(friends4_add_program name)
    add_executable(${name} ${ARGN})
    target_link_libraries(${name} PRIVATE friends4_programs)
    add_dependencies(programs ${name})
    install(TARGETS ${name})
  endfunction()
endif()

if(FRIENDS4_TESTS)
  enable_testing()
  find_package(GTest REQUIRED)
  function(friends4_add_tests name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES;PROPERTIES")
    add_executable(${name} ${arg_SOURCES})
    target_link_libraries(${name} PRIVATE ${arg_LIBRARIES} GTest::gmock GTest::gtest_main)
    # The code under test is optimised. Optimising the tests too would triple their build time.
    target_compile_options(${name} PRIVATE -O0)
    gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST PROPERTIES TIMEOUT 600 ${arg_PROPERTIES})
  endfunction()
  include(GoogleTest)
endif()

add_subdirectory(core)
if(FRIENDS4_PROGRAMS OR FRIENDS4_FUZZ_ENGINE)
  add_subdirectory(bench)
  add_subdirectory(props)
  add_subdirectory(fuzz)
endif()
