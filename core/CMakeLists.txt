find_package(hwy 1.0.3 REQUIRED)
find_package(Iconv REQUIRED)
find_package(Threads REQUIRED)

# Globbed, so that a new representation is one file and one row of table.cpp.
file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS src/*.cpp)
add_library(friends4_core STATIC ${library_sources})
add_library(friends4::core ALIAS friends4_core)
set_target_properties(friends4_core PROPERTIES
  EXPORT_NAME core OUTPUT_NAME friends4 POSITION_INDEPENDENT_CODE ON)
target_compile_features(friends4_core PUBLIC cxx_std_20)
target_include_directories(friends4_core
  PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
         $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_libraries(friends4_core PRIVATE hwy::hwy Iconv::Iconv Threads::Threads)
# Aligned functions keep a loop's speed from depending on where the linker happens to put it.
target_compile_options(friends4_core PRIVATE -falign-functions=64 -fno-semantic-interposition -Wno-psabi)

# Each kernel, and the reader's work on each line, is compiled alone, so that no other code sways
# how it is optimised. The other files share one pass over the standard headers.
file(GLOB other_sources CONFIGURE_DEPENDS src/*.cpp src/text/*.cpp src/representations/table.cpp)
list(FILTER other_sources EXCLUDE REGEX "/text/(line|source)\\.cpp$")
set_source_files_properties(${other_sources} PROPERTIES UNITY_GROUP others)
if(CMAKE_BUILD_TYPE STREQUAL Fuzz) # Nothing is timed, and the text has flags of its own.
  file(GLOB text_sources src/text/*.cpp)
  set_source_files_properties(${text_sources} PROPERTIES UNITY_GROUP text)
endif()
target_compile_definitions(friends4_core PUBLIC "$<BUILD_INTERFACE:${FRIENDS4_KERNEL_MACROS}>")
# A mutant is built again for each change.
if(NOT CMAKE_BUILD_TYPE STREQUAL Mutant)
  set_target_properties(friends4_core PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
endif()

include(CMakePackageConfigHelpers)
set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/friends4)
write_basic_package_version_file(friends4ConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(TARGETS friends4_core EXPORT friends4Targets)
install(DIRECTORY include/ TYPE INCLUDE)
install(EXPORT friends4Targets NAMESPACE friends4:: DESTINATION ${package_dir})
install(FILES friends4Config.cmake ${CMAKE_CURRENT_BINARY_DIR}/friends4ConfigVersion.cmake
  DESTINATION ${package_dir})

if(FRIENDS4_PROGRAMS)
  add_subdirectory(cli)
endif()

if(FRIENDS4_TESTS)
  add_subdirectory(tests)
endif()
