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

include(CMakePackageConfigHelpers)
set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/friends4)
write_basic_package_version_file(friends4ConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(TARGETS friends4_core EXPORT friends4Targets)
install(DIRECTORY include/ TYPE INCLUDE)
install(EXPORT friends4Targets NAMESPACE friends4:: DESTINATION ${package_dir})
install(FILES friends4Config.cmake ${CMAKE_CURRENT_BINARY_DIR}/friends4ConfigVersion.cmake
  DESTINATION ${package_dir})

if(FRIENDS4_PROGRAMS)
  add_subdirectory(support)
  friends4_add_program(friends4 cli/main.cpp cli/solve_command.cpp)
endif()

if(FRIENDS4_TESTS)
  add_subdirectory(tests)
endif()
