# What the programs have in common.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(friends4_support STATIC ${sources})
target_compile_definitions(friends4_support PRIVATE FRIENDS4_VERSION="${PROJECT_VERSION}")
target_link_libraries(friends4_support
  PUBLIC friends4::core CLI11::CLI11 fmt::fmt nlohmann_json::nlohmann_json Threads::Threads)
