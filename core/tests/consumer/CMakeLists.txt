# Another project, which takes the library from an installation or from git.
cmake_minimum_required(VERSION 3.22)
project(consumer CXX)

if(FRIENDS4_GIT)
  list(POP_FRONT FRIENDS4_GIT url revision)
  include(FetchContent)
  FetchContent_Declare(friends4 GIT_REPOSITORY ${url} GIT_TAG ${revision})
  FetchContent_MakeAvailable(friends4)
else()
  find_package(friends4 REQUIRED)
endif()

add_executable(consumer main.cpp)
target_link_libraries(consumer PRIVATE friends4::core)
