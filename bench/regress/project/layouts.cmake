# Added to each revision's own CMake code, to build FRIENDS4_TARGET for `friends4 bench`.
if(NOT CMAKE_CURRENT_SOURCE_DIR STREQUAL CMAKE_SOURCE_DIR)
  return()
endif()

# Line tables in the DWARF that Valgrind reads, and sections for the linker to shuffle. Aligned
# functions keep their loops' places within cache lines, wherever they are put.
add_compile_options(
  "$<$<COMPILE_LANGUAGE:C,CXX>:-gdwarf-4;-g1;-ffunction-sections;-falign-functions=64>")
# So that LD_LIBRARY_PATH can lead a kept program to its own revision's shared libraries.
add_link_options(LINKER:--enable-new-dtags)

# Appends to `targets`.
function(friends4_list_targets folder)
  get_directory_property(own DIRECTORY "${folder}" BUILDSYSTEM_TARGETS)
  get_directory_property(folders DIRECTORY "${folder}" SUBDIRECTORIES)
  list(APPEND targets ${own})
  foreach(inner IN LISTS folders)
    friends4_list_targets("${inner}")
  endforeach()
  set(targets ${targets} PARENT_SCOPE)
endfunction()

# The linker cannot hook a call that link-time optimisation has bound already. So where Google
# Benchmark is built with the project, the two files that have hooked functions stay out of that.
function(friends4_keep_hooks_linkable target)
  get_target_property(sources ${target} SOURCES)
  get_target_property(folder ${target} SOURCE_DIR)
  list(FILTER sources INCLUDE REGEX "(^|/)benchmark(_register)?\\.cc$")
  foreach(source IN LISTS sources)
    get_filename_component(source "${source}" ABSOLUTE BASE_DIR "${folder}")
    get_filename_component(beside "${source}" DIRECTORY)
    if(EXISTS "${beside}/benchmark_runner.cc")
      set_property(SOURCE "${source}" TARGET_DIRECTORY ${target} APPEND PROPERTY COMPILE_OPTIONS -fno-lto)
    endif()
  endforeach()
endfunction()

function(friends4_add_layouts)
  set(targets)
  set(executables)
  friends4_list_targets("${CMAKE_SOURCE_DIR}")
  foreach(target IN LISTS targets)
    get_target_property(type ${target} TYPE)
    if(type STREQUAL "EXECUTABLE")
      list(APPEND executables ${target})
    endif()
    if(NOT type STREQUAL "INTERFACE_LIBRARY")
      friends4_keep_hooks_linkable(${target})
    endif()
    if(target STREQUAL "${FRIENDS4_TARGET}" OR type STREQUAL "SHARED_LIBRARY")
      foreach(language C CXX)
        set_property(TARGET ${target} PROPERTY ${language}_LINKER_LAUNCHER
          bash "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/link-layouts" "${FRIENDS4_OUTPUT}"
          ${FRIENDS4_LAYOUTS} "${FRIENDS4_AGENT}")
      endforeach()
    endif()
  endforeach()

  list(FIND executables "${FRIENDS4_TARGET}" place)
  if(place EQUAL -1)
    list(JOIN executables ", " names)
    message(FATAL_ERROR " No executable target is called '${FRIENDS4_TARGET}'. There are: ${names}.\n"
      " Name one with --target, or switch it on with --cmake-arg=-DOPTION=ON.")
  endif()
  # Linked for every revision, since a step after the link may copy data that alone has changed.
  file(TOUCH "${CMAKE_BINARY_DIR}/CMakeFiles/friends4-revision")
  set_property(TARGET ${FRIENDS4_TARGET} APPEND PROPERTY
    LINK_DEPENDS "${CMAKE_BINARY_DIR}/CMakeFiles/friends4-revision")
endfunction()
cmake_language(DEFER CALL friends4_add_layouts)
