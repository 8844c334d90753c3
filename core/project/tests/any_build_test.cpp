// Projects that build in their own way, or have several programs, and what goes wrong with them.
#include "vendored.hpp"

namespace friends4::bench {
namespace {

class AnyBuild : public Vendored {
 protected:
  // As many do, it does not know that cost.o depends on a header.
  void create_with_make(const std::string& compiler) {
    create("");
    fs::remove(folder / "CMakeLists.txt");
    write("Makefile", "CXX = " + compiler +
                          "\nspeed: main.cpp cases.o cost.o benchmark.o\n\t$(CXX) -MMD $^ -o $@\n");
    write("friends4.json", R"({"build": "make -j2", "executable": "speed", "layouts": 4})");
    for (const char* cost : {"100", "200"}) {
      write("cost.h", cost);
      commit("\n#include \"cost.h\"\n");
    }
  }

  void commit_twice() {
    commit("100");
    commit("200");
  }
};

TEST_F(AnyBuild, AMakefileGetsTheWorkerAndLayoutsAndNoStaleObject) {
  create_with_make("g++");
  EXPECT_THAT(bench({"compare", "HEAD~", "HEAD"}),
              AllOf(doubled_by_a_worker, Exits(1, HasSubstr("in up to 4 random orders"))));
  EXPECT_THAT(bench({"compare", "HEAD~", "HEAD", "--layouts", "2"}),
              Exits(1, HasSubstr("in up to 2 random orders")));
  EXPECT_THAT(bench({"compare", "HEAD~", "HEAD", "--build", "true"}),
              Exits(2, HasSubstr("made no 'speed'")));
  EXPECT_THAT(bench({"compare", "HEAD~", "HEAD", "--executable", "/bin/true"}),
              Exits(2, HasSubstr("from the root of the repository")));
  EXPECT_THAT(bench({"compare", "HEAD~", "HEAD", "--cmake-arg=-DA=1"}),
              Exits(2, HasSubstr("say those in its command")));
  EXPECT_THAT(bench({"compare", "HEAD~", "HEAD", "--target", "speed"}),
              Exits(2, AllOf(HasSubstr("has no CMakeLists.txt"), HasSubstr("--build"))));
}

TEST_F(AnyBuild, TheUsersOwnObjectsAndRepositoryStayOutOfABuild) {
  create_with_make("g++");
  support::output_of({{"make", "-j2"}, {}, folder.path()});
  write("cost.h", "400");
  EXPECT_THAT(bench({"compare", "HEAD", ".", "--build", "git tag built && make -j2"},
                    {{"GIT_DIR", folder / ".git"}}),
              doubled_by_a_worker);
  EXPECT_EQ(git({"tag"}), "");
}

TEST_F(AnyBuild, EachProgramKeepsItsOwnObjectsLibrariesHeadersAndScript) {
  create_with_make("g++");
  const auto compare = [&](const std::string& build, const std::string& executable = "speed") {
    return bench({"compare", "HEAD~", "HEAD", "--build", build, "--executable", executable});
  };
  const auto doubled = Exits(1, ContainsRegex("first +slower +.100.0%"));
  EXPECT_THAT(compare("make -j2 && echo 5 >cost.h && c++ -c cost.cpp"), doubled);
  EXPECT_THAT(
      compare("mkdir a b c && c++ -shared -fPIC cost.cpp -o b/libcost.so && echo 5 >cost.h && "
              "c++ -shared -fPIC cost.cpp -o a/libcost.so && cp a/* c && "
              "c++ main.cpp cases.cpp benchmark.cc -Lb -lcost -Wl,-rpath,$PWD/b -o speed"),
      doubled);
  EXPECT_THAT(
      compare(
          R"(c++ benchmark.hpp -o benchmark.hpp.gch && make -j2 CXX='c++ -Werror -Winvalid-pch' &&
printf '#!/bin/sh\nexec "${0%%/*}/speed" "$@"' >start && chmod +x start)",
          "start"),
      doubled);
}

TEST_F(AnyBuild, AFileThatABuildWritesAmongTheSourcesIsEachRevisionsOwn) {
  create(plain + "file(READ data text)\nfile(WRITE made ${text})");
  write("cases.cpp", R"(#include "benchmark.hpp"
#include <sys/stat.h>
static benchmark::Registered one("first", []() -> int { struct stat made{}; stat("made", &made); return made.st_size; });)");
  for (const char* data : {"1", "22"}) {
    write("data", data);
    commit("1");
  }
  EXPECT_THAT(bench({"compare", "HEAD~", "HEAD"}), doubled_by_a_worker);
}

TEST_F(AnyBuild, TheReportSaysWhatAHiddenCompilerLoses) {
  create_with_make(support::require_program({"c++"}, "g++"));
  EXPECT_THAT(bench({"compare", "HEAD~", "HEAD"}),
              Exits(1, AllOf(HasSubstr("Its link was not seen"), HasSubstr("no line tables"))));
}

TEST_F(AnyBuild, SeveralProgramsAreOneComparison) {
  create(R"(add_library(shared OBJECT main.cpp benchmark.cc)
add_executable(speed cases.cpp cost.cpp $<TARGET_OBJECTS:shared>)
add_executable(other other.cpp $<TARGET_OBJECTS:shared>))");
  write("other.cpp", R"(#include "benchmark.hpp"
static benchmark::Registered one("first", [] { return 7; }), two("second", [] { return 9; });)");
  write("friends4.json", R"({"target": ["speed", "other"]})");
  commit_twice();
  EXPECT_THAT(bench({"compare", "HEAD~", "HEAD"}),
              AllOf(doubled_by_a_worker, Exits(1, AllOf(ContainsRegex("first #2 +same"),
                                                        ContainsRegex("second +same")))));
}

TEST_F(AnyBuild, TheNextRevisionCompilesOnlyWhatChanged) {
  create(plain);
  commit_twice();
  ASSERT_THAT(bench({"compare", "HEAD~", "HEAD"}, {{"CCACHE_DIR", folder / "cache/ccache"},
                                                   {"CCACHE_STATSLOG", folder / "cache/log"}}),
              doubled_by_a_worker);
  EXPECT_THAT(read("cache/log"), ContainsRegex("main.cpp\n[a-z_\n]*preprocessed_cache_hit"));
}

TEST_F(AnyBuild, AProjectInAFolderWithAPresetSeesGitAndItsKeptFiles) {
  create("message(FATAL_ERROR \"not this one\")");
  write("dev/CMakeLists.txt", R"(cmake_minimum_required(VERSION 3.22)
project(inner CXX)
execute_process(COMMAND git describe --dirty WORKING_DIRECTORY ${CMAKE_SOURCE_DIR}
  OUTPUT_VARIABLE version COMMAND_ERROR_IS_FATAL ANY)
string(REGEX REPLACE "^v([0-9]+)\n$" "\\1" version ${version})
file(READ ../lib/fixture fixture)
add_executable(speed ../main.cpp ../cases.cpp ../cost.cpp ../benchmark.cc)
target_compile_definitions(speed PRIVATE COST=${version}*${fixture}*${FROM_PRESET}*${FROM_INCLUDE}))");
  write(
      "dev/CMakePresets.json",
      R"({"version": 3, "configurePresets": [{"name": "local", "generator": "Ninja Multi-Config", "cacheVariables":
    {"FROM_PRESET": "5", "CMAKE_PROJECT_INCLUDE": "${sourceDir}/own.cmake"}}]})");
  write("dev/own.cmake", "set(FROM_INCLUDE 2)");
  write("lib/fixture", "10");
  for (const std::string tag : {"v1", "v2"}) {
    write("notes", tag);
    commit("COST");
    git({"tag", "--annotate", "--message", tag, tag});
  }
  std::vector<std::string> command{"compare",  "v1",    "v2",     "--source", "dev",
                                   "--preset", "local", "--keep", "lib"};
  EXPECT_THAT(bench(command), AllOf(doubled_by_a_worker, Exits(1, HasSubstr("100 ns"))));
  command.back() = "none";
  EXPECT_THAT(bench(command), Exits(2, HasSubstr("no untracked file at 'none'")));
}

TEST_F(AnyBuild, AProgramWithoutGoogleBenchmarkIsNeverRun) {
  create("add_executable(speed other.cpp)");
  write("other.cpp", "#include <stdio.h>\nint main() { fopen(\"" + (folder / "ran").string() +
                         "\", \"w\"); puts(\"| ns/op |\"); }");
  commit("1");
  EXPECT_THAT(bench({"compare", "HEAD", "."}),
              Exits(2, AllOf(HasSubstr("speed of HEAD"), HasSubstr("was not run"))));
  EXPECT_FALSE(fs::exists(folder / "ran"));
}

TEST_F(AnyBuild, OnlyAnErrorThatNamesASubmoduleSuggestsIt) {
  create(
      "if(NEEDS_IT)\nadd_subdirectory(vendor/part)\nendif()\nif(NOT NOTHING)\n"
      "add_executable(speed cost.cpp)\nendif()");
  fs::create_directories(folder / "vendor/part");
  git({"update-index", "--add", "--cacheinfo", "160000," + commit("1") + ",vendor/part"});
  commit("no number");
  const auto error_with = [&](const char* flag) { return bench({"compare", "HEAD", ".", flag}); };
  const auto without_hint = [](const char* words) {
    return Exits(2, AllOf(HasSubstr(words), Not(HasSubstr("submodule"))));
  };
  EXPECT_THAT(error_with("--strict"), without_hint("cost.cpp"));
  EXPECT_THAT(error_with("--target=sped"), without_hint("'sped'. There are: speed."));
  EXPECT_THAT(error_with("--cmake-arg=-DNOTHING=1"), without_hint("knows of no executable"));
  EXPECT_THAT(error_with("--cmake-arg=-DNEEDS_IT=1"),
              Exits(2, HasSubstr("the submodule vendor/part")));
}

TEST_F(AnyBuild, AVariableThatNothingReadsIsReported) {
  create(plain);
  commit("100");
  EXPECT_THAT(bench({"compare", ".", ".:typo", "--variant", "typo=-DCMAKE_CXX_FLAG=-O1"}),
              Exits(0, HasSubstr("Nothing in its build read the variable CMAKE_CXX_FLAG.")));
}

}  // namespace
}  // namespace friends4::bench
