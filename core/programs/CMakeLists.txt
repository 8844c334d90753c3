# What the programs have in common.
find_package(Iconv REQUIRED)
add_library(friends4_programs STATIC
  board_files.cpp command_line.cpp descendants.cpp drawing.cpp files.cpp installation.cpp
  interrupt.cpp process.cpp table.cpp terminal.cpp
  solution/cpp_build.cpp solution/solution.cpp solution/source_file.cpp)
target_include_directories(friends4_programs PUBLIC ..)
target_compile_definitions(friends4_programs PRIVATE FRIENDS4_VERSION="${PROJECT_VERSION}")
target_link_libraries(friends4_programs
  PUBLIC friends4::core CLI11::CLI11 fmt::fmt nlohmann_json::nlohmann_json Threads::Threads
  PRIVATE Iconv::Iconv)
friends4_build_quickly(friends4_programs OPTIMISE board_files.cpp drawing.cpp)

file(GLOB adapters solution/adapters/*.*)
friends4_add_data(${adapters})
# Built here only so that the compilers and the linter see it.
add_library(friends4_cpp_adapter OBJECT solution/adapters/cpp_adapter.cpp)
