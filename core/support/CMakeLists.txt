# What the programs have in common. It knows nothing of boards.
find_package(CLI11 2.1 REQUIRED)
find_package(fmt 8 REQUIRED)
find_package(nlohmann_json 3.10 REQUIRED)
find_package(Iconv REQUIRED)
find_package(Threads REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp process/*.cpp report/table.cpp)
add_library(friends4_support STATIC ${sources})
friends4_build_quickly(friends4_support)
target_compile_definitions(friends4_support PRIVATE FRIENDS4_VERSION="${PROJECT_VERSION}")
target_link_libraries(friends4_support
  PUBLIC fmt::fmt nlohmann_json::nlohmann_json Iconv::Iconv Threads::Threads
  PRIVATE CLI11::CLI11)

# Apart, so that the first `solve` does not wait for the JSON library.
friends4_add_untimed(friends4_outputs SOURCES report/document.cpp report/outputs.cpp)

# For tests that run the programs as a user does.
add_library(friends4_program_test INTERFACE)
target_link_libraries(friends4_program_test INTERFACE friends4_outputs)
add_dependencies(friends4_program_test programs)
