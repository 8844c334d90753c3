# These go into users' programs, so they must bring no runtime of their own along.
function(friends4_add_attachment name type)
  add_library(${name} ${type} ${ARGN})
  target_compile_options(${name} PRIVATE -O2 -fno-exceptions -fno-lto -fno-sanitize=all)
  set(folder ${PROJECT_BINARY_DIR}/lib/friends4)
  set_target_properties(${name} PROPERTIES POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden
    UNITY_BUILD ON ARCHIVE_OUTPUT_DIRECTORY ${folder} LIBRARY_OUTPUT_DIRECTORY ${folder})
  target_link_options(${name} PRIVATE LINKER:--as-needed)
  target_link_libraries(${name} PRIVATE ${CMAKE_DL_LIBS} Threads::Threads)
  add_dependencies(friends4-regress ${name})
  install(TARGETS ${name} DESTINATION lib/friends4)
endfunction()

find_package(Threads REQUIRED)
set(agent hooks.cpp loop.cpp meters.cpp serve.cpp stacks.cpp)
friends4_add_attachment(friends4-linked-agent STATIC ${agent})
friends4_add_attachment(friends4-agent MODULE ${agent})
target_compile_definitions(friends4-agent PRIVATE FRIENDS4_PRELOADED)
friends4_add_attachment(friends4-heap MODULE ${PROJECT_SOURCE_DIR}/core/support/meters/heap.cpp)
