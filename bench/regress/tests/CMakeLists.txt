friends4_add_tests(regress-tests
  SOURCES any_build_test.cpp bisect_test.cpp calibrate_test.cpp compare_test.cpp explain_test.cpp
    history_test.cpp init_test.cpp plain_run_test.cpp project_test.cpp rank_test.cpp ranking_test.cpp statistics_test.cpp
    worker_test.cpp
  LIBRARIES friends4_regress friends4_program_test)
target_compile_definitions(regress-tests PRIVATE FAKES="${CMAKE_CURRENT_SOURCE_DIR}/fakes"
  BUILD_FOLDER="${PROJECT_BINARY_DIR}")

# Built here only so that the compilers and the linter see them.
add_library(fake-revision OBJECT fakes/revision.cpp fakes/library/benchmark.cpp)

# Real Google Benchmark executables, in pairs.
function(add_fake name source)
  add_executable(${name} ${source})
  target_compile_options(${name} PRIVATE -gdwarf-4 ${ARGN})
  target_link_libraries(${name} PRIVATE benchmark::benchmark)
  add_dependencies(regress-tests ${name})
endfunction()

foreach(library old-dlsym own-new)
  add_library(${library} MODULE fakes/${library}.cpp)
  add_dependencies(regress-tests ${library})
endforeach()

add_library(habits OBJECT fakes/habits.cpp)
target_compile_options(habits PRIVATE -O1 $<IF:$<CXX_COMPILER_ID:GNU>,-gdwarf-5,-gdwarf-4> $<$<CXX_COMPILER_ID:Clang>:-Wno-inconsistent-missing-override> -Wno-deprecated-declarations)
target_link_libraries(habits PUBLIC benchmark::benchmark ${CMAKE_DL_LIBS})
add_library(plain OBJECT fakes/plain.cpp)
target_compile_options(plain PRIVATE -O1 -gdwarf-4)
target_link_libraries(plain PUBLIC benchmark::benchmark)
foreach(factor 1 2)
  add_fake(work-${factor}00 fakes/work.cpp -O1 -DSTEPS=${factor}00)
  foreach(kind habits plain)
    add_fake(${kind}-${factor} fakes/factor.cpp -DFACTOR=${factor})
    target_link_libraries(${kind}-${factor} PRIVATE ${kind})
  endforeach()
endforeach()
add_fake(work-sanitized fakes/work.cpp -O1 -DSTEPS=100)
target_link_options(work-sanitized PRIVATE -fsanitize=address)
add_fake(causes-OLD fakes/causes.cpp -O3)
add_fake(causes-SLOWER fakes/causes.cpp -O3 -DSLOWER)
