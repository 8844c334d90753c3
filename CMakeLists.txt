cmake_minimum_required(VERSION 3.22)
project(friends4 VERSION 1.2.0 LANGUAGES CXX
  DESCRIPTION "A fast Friends4Block solver with benchmarks, fuzzers and property checks")

# A project that embeds this one gets the library alone, and needs none of the programs' packages.
option(FRIENDS4_PROGRAMS "Build the programs and the benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(FRIENDS4_PUZZLE "Build the solver and its checks, and not only the tools for any project" ON)
option(FRIENDS4_TESTS "Build the tests" ${FRIENDS4_PROGRAMS})
option(FRIENDS4_WERROR "Treat warnings as errors" "$ENV{FRIENDS4_WERROR}")
option(FRIENDS4_SANITIZE "Build the programs and their tests with ASan and UBSan" OFF)
set(FRIENDS4_KERNEL_MACROS "" CACHE STRING "Macros that choose the kernels' builds, for the checks")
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
  # g++ 12 sees overlapping copies in `"text" + std::string` (its bug 105329).
  if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
    add_compile_options(-Wno-restrict)
  endif()
endif()

include(GNUInstallDirs)
# A header of another folder is named from here, so that each include shows its arrow.
include_directories(.)

include(cmake/targets.cmake)

if(FRIENDS4_PROGRAMS)
  add_subdirectory(core/support)
  add_subdirectory(core/project)
endif()
if(FRIENDS4_PUZZLE)
  add_subdirectory(core)
endif()
if(FRIENDS4_PROGRAMS OR FRIENDS4_FUZZ_ENGINE)
  add_subdirectory(bench)
  if(FRIENDS4_PUZZLE)
    add_subdirectory(props)
  endif()
  add_subdirectory(fuzz)
endif()

if(FRIENDS4_PROGRAMS AND PROJECT_IS_TOP_LEVEL)
  install(FILES README.md CHANGELOG.md TYPE DOC)
  install(DIRECTORY docs TYPE DOC)
  set(CPACK_GENERATOR TGZ)
  if(EXISTS /etc/debian_version)
    list(APPEND CPACK_GENERATOR DEB)
  endif()
  set(CPACK_PACKAGE_CONTACT "The friends4 maintainers")
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  # To link the library and to check C++ solutions; then what single verbs need.
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "g++, libhwy-dev")
  set(CPACK_DEBIAN_PACKAGE_SUGGESTS
    "ccache, clang, libclang-rt-dev, lld, llvm, valgrind, default-jdk-headless, nodejs, python3")
  include(CPack)
endif()
