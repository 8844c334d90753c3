# What the programs have in common.
add_library(friends4_programs STATIC
  board_files.cpp command_line.cpp drawing.cpp files.cpp installation.cpp interrupt.cpp
  process.cpp table.cpp terminal.cpp)
target_include_directories(friends4_programs PUBLIC ..)
target_compile_definitions(friends4_programs PRIVATE FRIENDS4_VERSION="${PROJECT_VERSION}")
target_link_libraries(friends4_programs
  PUBLIC friends4::core CLI11::CLI11 fmt::fmt nlohmann_json::nlohmann_json Threads::Threads)
friends4_build_quickly(command_line.cpp)
