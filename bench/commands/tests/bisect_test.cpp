#include "core/support/json_file.hpp"
#include "core/tests/program_test.hpp"

namespace friends4::bench {
namespace {

using support::Json;
using testing::StartsWith;

// A tiny project.
class Bisect : public ProgramTest {
 protected:
  void SetUp() override {
    write(".gitignore", "/cache\n/out\n");
    // Links take most of a test's time. Two layouts are enough for an alarm over a change of 8%.
    write("friends4.json", R"({"target": "speed", "layouts": 2})");
    write("CMakeLists.txt", R"(cmake_minimum_required(VERSION 3.22)
set(CMAKE_CXX_COMPILER_FORCED ON) # This spares each revision a trial build.
project(fake CXX)
add_executable(speed bench/main.cpp))");
    git({"init", "--quiet"});
  }

  void set_steps(const std::string& steps) {
    std::string code = support::read_file(FAKES "/revision.cpp");
    write("bench/main.cpp", code.replace(code.find("1000"), 4, steps));
  }

  std::vector<std::string> commit_each(const std::vector<std::string>& all_steps) {
    std::vector<std::string> ids;
    for (const std::string& steps : all_steps) {
      set_steps(steps);
      git({"add", "--all"});
      git({"commit", "--quiet", "--allow-empty", "--message", "steps " + steps});
      ids.push_back(git({"rev-parse", "HEAD"}));
    }
    return ids;
  }

  support::Exit bench(const std::string& verb, const std::string& older, const std::string& newer) {
    return friends4({"bench", verb, older, newer, "--seconds", "500", "--json", "out"},
                    {{"XDG_CACHE_HOME", folder / "cache"}});
  }

  // For a test of the search alone, since Callgrind takes longer than that.
  support::Exit search(const std::string& good, const std::string& bad) {
    return friends4(
        {"bench", "bisect", good, bad, "--no-counts", "--seconds", "500", "--json", "out"},
        {{"XDG_CACHE_HOME", folder / "cache"}});
  }

  std::string state() {
    return git({"status", "--porcelain", "--branch"}) + git({"worktree", "list"}) +
           git({"count-objects"});
  }
};

TEST_F(Bisect, NamesTheCommitAndTheFunctionAndTouchesNothing) {
  const auto ids = commit_each({"1000", "1000", "1000", "no number", "1000", "1080"});
  set_steps("1081");
  const std::string before = state();
  EXPECT_THAT(bench("bisect", ids[0], "."),
              Exits(1, AllOf(HasSubstr("does not build"), HasSubstr("asm volatile"))));
  const Json found = Json::parse(read("out"));
  EXPECT_EQ(found["commit"], ids[5]);
  EXPECT_THAT(found["functions"][0]["name"].get<std::string>(), StartsWith("hot_loop"));
  EXPECT_EQ(state(), before);
}

TEST_F(Bisect, FindsASpeedUpWithinAMergedBranch) {
  const auto start = commit_each({"1000"});
  const auto branch = commit_each({"1000", "500", "500"});
  git({"reset", "--quiet", "--hard", start[0]});
  git({"commit", "--quiet", "--allow-empty", "--message", "meanwhile"});
  git({"merge", "--quiet", "--no-ff", "--message", "merge", branch[2]});
  EXPECT_THAT(bench("bisect", start[0], "HEAD"), Exits(0, HasSubstr("--faster finds")));
  EXPECT_THAT(friends4({"bench", "bisect", start[0], "HEAD", "--faster", "--seconds", "500",
                        "--json", "out"},
                       {{"XDG_CACHE_HOME", folder / "cache"}}),
              Exits(0, AllOf(HasSubstr("The speed-up starts at"), HasSubstr("What shrank"))));
  const Json found = Json::parse(read("out"));
  EXPECT_EQ(found["commit"], branch[1]);
  EXPECT_EQ(found["merges"], Json{git({"rev-parse", "HEAD"})});
}

TEST_F(Bisect, AVariantIsASideOnEveryVerb) {
  write("friends4.json",
        R"({"target": "speed", "layouts": 1, "cmake_args": ["-DCMAKE_CXX_FLAGS=-DMORE=0"],
      "variants": {"slow": {"cmake_args": ["-DCMAKE_CXX_FLAGS=-DMORE=500"]}, "other": {"env": ["A=1"]}}})");
  const auto ids = commit_each({"1000", "1000 + MORE"});
  EXPECT_THAT(bench("compare", ".", ".:slow"),
              Exits(1, AllOf(HasSubstr("as slow"), HasSubstr("+50.0%"))));
  EXPECT_THAT(bench("compare", ".", ".:other"), Exits(0, Not(HasSubstr("byte for byte"))));
  EXPECT_THAT(bench("rank", ".:slow", "HEAD"),
              Exits(0, HasSubstr("pick HEAD: 1.50x as fast as .:slow")));
  EXPECT_THAT(search("HEAD~1", "HEAD:slow"), Exits(1, HasSubstr(ids[1].substr(0, 10))));
  EXPECT_THAT(bench("bisect", "HEAD~1:other", "HEAD:slow"), Exits(2, HasSubstr("two variants")));
  EXPECT_THAT(bench("compare", ".", ".:slwo"),
              Exits(2, HasSubstr("The variants are other and slow")));
  EXPECT_THAT(friends4({"bench", "compare", ".", ".:x", "--variant", "-DX=1"}),
              Exits(2, HasSubstr("NAME=CMAKE_ARG")));
}

TEST_F(Bisect, AReportNamesTheFlagsAndLayoutsAreWhole) {
  const auto ids = commit_each({"1000"});
  EXPECT_THAT(friends4({"bench", "compare", "HEAD", "HEAD"},
                       {{"XDG_CACHE_HOME", folder / "cache"}, {"CXXFLAGS", "-DX=1 -O2"}}),
              Exits(0, AllOf(HasSubstr("CXXFLAGS has -O2"), Not(HasSubstr("X=1")))));
  write("friends4.json", R"({"target": "speed", "layouts": 4.5})");
  EXPECT_THAT(bench("compare", ids[0], "."), Exits(2, HasSubstr("and whole")));
}

TEST_F(Bisect, IsHonestWhereItCannotNameOne) {
  const auto ids = commit_each({"1000", "no number", "1080", "1080"});
  EXPECT_THAT(search(ids[0], "HEAD"), Exits(1, HasSubstr("one of these")));
  EXPECT_EQ(Json::parse(read("out"))["range"], Json({ids[1], ids[2]}));
  EXPECT_THAT(bench("bisect", ids[2], "HEAD"), Exits(0, HasSubstr("nothing to bisect")));
  EXPECT_THAT(bench("bisect", "HEAD", ids[0]), Exits(2, HasSubstr("not an ancestor")));
  EXPECT_THAT(bench("compare", ids[0], ids[1]), Exits(2, HasSubstr("does not build")));
}

TEST_F(Bisect, PointsToHistoryWhichFindsTheDrift) {
  write("friends4.json", R"({"target": "speed", "layouts": 8})");  // Enough for the drift of 4%.
  const auto ids =
      commit_each({"1000", "1010", "1024", "1033", "1040", "no number", "1040", "1140"});
  EXPECT_THAT(search(ids[0], ids[4]), Exits(1, HasSubstr("run 'bench history")));

  EXPECT_THAT(friends4({"bench", "history", ids[0] + "..", "--seconds", "500", "--json", "out"},
                       {{"XDG_CACHE_HOME", folder / "cache"}}),
              Exits(1, AllOf(HasSubstr("Does not build"),
                             HasSubstr("bench explain " + ids[6].substr(0, 10)))));
  const Json line = Json::parse(read("out"))["benchmarks"][0];
  EXPECT_EQ(line["steps"].size(), 1U);
  EXPECT_EQ(line["steps"][0]["commit"], ids[7]);
  EXPECT_EQ(line["drifts"][0]["from"], ids[0]);
  EXPECT_EQ(line["drifts"][0]["to"], ids[4]);
  for (const char* range : {"HEAD", "HEAD~1...HEAD"})
    EXPECT_THAT(friends4({"bench", "history", range}), Exits(2, HasSubstr("write OLD..NEW")));
  EXPECT_THAT(friends4({"bench", "history", "HEAD..HEAD"}), Exits(2, HasSubstr("the same commit")));
}

// Another project, whose hot loop is in a shared library in a submodule.
class Foreign : public Bisect {
 protected:
  void SetUp() override {
    write("origin/CMakeLists.txt", R"(cmake_minimum_required(VERSION 3.10)
project(other CXX)
set(CMAKE_CXX_FLAGS -Wall)
add_library(part SHARED part/part.cpp)
if(WITH_BENCHMARKS)
  add_executable(speed source/main.cpp)
  set_target_properties(speed PROPERTIES OUTPUT_NAME run-speed)
  target_link_libraries(speed part)
endif())");
    std::string main = support::read_file(FAKES "/revision.cpp");
    const std::size_t start = main.find("constexpr int steps");
    write("origin/source/main.cpp", main.replace(start, main.find("int main") - start,
                                                 "extern int steps; void hot_loop();\n"));
    git({"init", "--quiet", "origin"});
    git({"-C", "origin", "config", "uploadpack.allowFilter", "true"});
    git({"init", "--quiet", "origin/part"});
    write("origin/.gitmodules",
          "[submodule \"part\"]\npath = part\nurl = " + url("origin/part") + "\n");
    for (const std::string steps : {"1000", "1001", "1080", "1081"}) {
      write("origin/part/part.cpp",
            "int steps = " + steps +
                ";\nvoid hot_loop() {\n  for (int i = 0; i < steps; ++i) asm volatile(\"\");\n}\n");
      write("origin/source/main.cpp", read("origin/source/main.cpp") + "\n");
      for (const char* repository : {"origin/part", "origin"}) {
        git({"-C", repository, "add", "--all"});
        git({"-C", repository, "commit", "--quiet", "--message", "steps " + steps});
      }
    }
  }

  std::string url(const std::string& name) { return "file://" + (folder / name).string(); }

  void clone(const std::string& how) {
    git({"-c", "protocol.file.allow=always", "clone", "--quiet", "--recurse-submodules",
         "--shallow-submodules", how, url("origin"), "my clone"});
  }

  support::Exit bench(std::vector<std::string> arguments,
                      const std::filesystem::path& programs = support::program_folder()) {
    arguments.insert(arguments.begin(), {programs / "friends4", "bench"});
    arguments.insert(arguments.end(),
                     {"--seconds", "500", "--layouts", "4", "--cmake-arg", "-DWITH_BENCHMARKS=ON"});
    return support::run(
        {arguments, {{"XDG_CACHE_HOME", folder / "my cache"}}, folder / "my clone/source"});
  }
};

TEST_F(Foreign, TheInstalledProgramBisectsAPartialCloneAndTouchesNothing) {
  support::output_of({{"cmake", "--install", BUILD_FOLDER, "--prefix", folder / "installed"}});
  clone("--filter=blob:none");
  const auto files = [&] {
    return support::output_of({{"find", folder / "my clone", "-type", "f", "-printf", "%p %T@\n"}});
  };
  const std::string before = files();
  EXPECT_THAT(
      bench({"bisect", "HEAD~3", "HEAD", "--target", "speed", "--markdown", folder / "md"},
            folder / "installed/bin"),
      Exits(1, AllOf(testing::ContainsRegex("starts at:\n +[0-9a-f]+ steps 1080"),
                     HasSubstr("hot_loop (part.cpp)"), HasSubstr("part/part.cpp:3  for (int i"))));
  EXPECT_THAT(read("md"), AllOf(HasSubstr("steps 1080"), HasSubstr("hot\\_loop")));
  EXPECT_EQ(files(), before);
}

TEST_F(Foreign, EachMistakeNamesItsWayOut) {
  clone("--depth=1");
  EXPECT_THAT(bench({"compare", "HEAD~1", "HEAD", "--target", "speed"}),
              Exits(2, HasSubstr("git fetch --unshallow")));
  EXPECT_THAT(bench({"compare", "HEAD", ".", "--target", "sped"}),
              Exits(2, HasSubstr("There are: speed")));
  write("my clone/source/main.cpp", "oops");
  EXPECT_THAT(
      bench({"compare", "HEAD", ".", "--target", "speed"}),
      Exits(2, AllOf(HasSubstr("the working tree does not build"), HasSubstr("main.cpp:1"))));
  git({"-C", "my clone", "submodule", "deinit", "--all"});
  write("my clone/source/main.cpp", "#include \"its_header.h\"\n");
  EXPECT_THAT(bench({"compare", "HEAD", ".", "--target", "speed"}),
              Exits(2, HasSubstr("git submodule update --init")));
}

}  // namespace
}  // namespace friends4::bench
