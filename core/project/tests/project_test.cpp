// Revisions of small projects: how they are built, kept and searched.
#include "core/project/project.hpp"
#include "core/support/json_file.hpp"
#include "vendored.hpp"

namespace friends4::bench {
namespace {

TEST(ProjectFile, IsReadAsPeopleSaveIt) {
  const Project project = parse_project_file(
      "\uFEFF{\r\n// Ours.\r\n\"target\": \"t\", \"args\": [\"full\"], \"thresholds\": {\"z\": 9, "
      "\"a\": 5}}\r\n",
      "f");
  EXPECT_THAT(project.targets, testing::ElementsAre("t"));
  EXPECT_THAT(project.arguments, testing::ElementsAre("full"));
  EXPECT_THAT(project.thresholds,
              testing::ElementsAre(testing::FieldsAre("z", 9), testing::FieldsAre("a", 5)));
}

TEST(ProjectFile, AMistakeNamesThePlaceAndTheCause) {
  const auto error_in = [](const char* text) -> std::string {
    try {
      return "none: " + parse_project_file(text, "f").filter;
    } catch (const std::invalid_argument& error) {
      return error.what();
    }
  };
  EXPECT_THAT(error_in(R"({"taget": "t"})"),
              HasSubstr(R"(f: no key is called "taget"; the keys are)"));
  EXPECT_THAT(error_in(R"({"args": "full"})"), HasSubstr(R"(f: "args" must be a list of strings)"));
  EXPECT_THAT(error_in(R"({"thresholds": [1]})"),
              HasSubstr(R"(f: "thresholds" must be an object)"));
  EXPECT_THAT(error_in("{\n\"target\": \"t\",\n}"), HasSubstr("f: parse error at line 3"));
  EXPECT_THAT(error_in(R"({"filter": "a", "thresholds": {"filter": 1}, "filter": "b"})"),
              HasSubstr(R"(f: the key "filter" stands twice)"));
  EXPECT_THAT(error_in(R"({"variants": {"lto": {"filter": "a"}}})"),
              HasSubstr(R"(f: in the variant "lto", no key is called "filter")"));
  EXPECT_THAT(error_in(R"({"format_version": 2})"), HasSubstr("newer friends4"));
}

TEST(ProjectFile, NewKeysGoIntoTheObjectAndNotIntoACommentAboveIt) {
  const support::ScratchFolder folder;
  for (const std::string comment : {"/* Was {}. */ ", "// Needs ${CXX}.\n"}) {
    support::write_file(folder / "friends4.json", comment + R"({"filter": "a"})");
    add_to_project_file(folder.path(), {{"target", "t"}});
    const std::string text = support::read_file(folder / "friends4.json");
    EXPECT_THAT(text, testing::StartsWith(comment));
    EXPECT_THAT(parse_project_file(text, "f").targets, testing::ElementsAre("t"));
  }
}

TEST_F(Vendored, ASharedLibraryInTheSourceTreeIsEachSidesOwnAndHasLayouts) {
  create(R"(add_library(cost SHARED cost.cpp)
set_target_properties(cost PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_SOURCE_DIR}/lib)
add_executable(speed main.cpp cases.cpp benchmark.cc)
target_link_libraries(speed cost))");
  write("main.cpp", read("main.cpp") + R"(
#include <cstdlib>
static int noted = std::system("unset LD_PRELOAD; cksum <lib/libcost.so >>$ORDERS");)");
  commit("100");
  commit("200");
  EXPECT_THAT(bench({"compare", "HEAD~", "HEAD"}, {{"ORDERS", folder / "cache/orders"}}),
              AllOf(doubled_by_a_worker, Exits(1, HasSubstr("in up to 4 random orders"))));
  std::istringstream sums(read("cache/orders"));
  std::set<std::string> orders;
  for (std::string sum; std::getline(sums, sum);) orders.insert(sum);
  EXPECT_GT(orders.size(), 4U);
}

TEST_F(Vendored, LinkTimeOptimisationLosesNoBenchmarkAndNoWorker) {
  create(R"(add_library(cases OBJECT cases.cpp cost.cpp)
add_library(benchmark STATIC benchmark.cc main.cpp)
set_target_properties(cases PROPERTIES INTERPROCEDURAL_OPTIMIZATION ON)
add_executable(speed $<TARGET_OBJECTS:cases>)
target_link_libraries(speed benchmark))");
  commit("100");
  commit("200");
  EXPECT_THAT(bench({"compare", "HEAD~", "HEAD"}), doubled_by_a_worker);
  EXPECT_THAT(
      bench({"compare", "HEAD~", "HEAD", "--cmake-arg=-DCMAKE_INTERPROCEDURAL_OPTIMIZATION=ON"}),
      AllOf(doubled_by_a_worker, Exits(1, HasSubstr("a side has one layout"))));
}

TEST_F(Vendored, LayoutsThatListOtherBenchmarksAreNotUsed) {
  create(plain);
  write("cases.cpp", R"(#include "benchmark.hpp"
#include <cstdlib>
int cost();
static benchmark::Registered one(std::system("grep -q [.]symtab ../build/speed") ? "other" : "first", cost);)");
  commit("100");
  commit("200");
  EXPECT_THAT(bench({"compare", "HEAD~", "HEAD"}),
              AllOf(doubled_by_a_worker, Exits(1, HasSubstr("a side has one layout"))));
}

TEST_F(Vendored, ItTakesSha256LocalExclusionsManyConfigurationsAndAnUnusedSubmodule) {
  create(
      "file(GLOB extra extra*.cpp)\nadd_executable(speed main.cpp cases.cpp cost.cpp benchmark.cc "
      "${extra})\n",
      "sha256");
  const std::string first = commit("100");
  fs::create_directory(folder / "unused");
  git({"update-index", "--add", "--cacheinfo", "160000," + first + ",unused"});
  commit("\n#ifdef NDEBUG\n200\n#else\n100\n#endif\n");
  write(".git/info/exclude", write("extra.cpp", "does not compile"));
  EXPECT_THAT(bench({"compare", "HEAD~", ".", "--cmake-arg=-GNinja Multi-Config"}),
              doubled_by_a_worker);
}

TEST_F(Vendored, ItRunsAtTheRootOfEachRevisionsOwnTree) {
  create(plain);
  write("cases.cpp", R"(#include "benchmark.hpp"
#include <sys/stat.h>
int size_of_data() { struct stat data{}; return stat("data", &data) == 0 ? data.st_size : 0; }
static benchmark::Registered one("first", size_of_data);)");
  write("data", "1");
  commit("1");
  write("data", "22");
  commit("1");
  fs::create_directory(folder / "inner");
  EXPECT_THAT(support::run({{support::program_folder() / "friends4", "bench", "compare", "HEAD~",
                             "HEAD", "--seconds", "500"},
                            {{"XDG_CACHE_HOME", folder / "cache"}},
                            folder / "inner"}),
              doubled_by_a_worker);
}

TEST_F(Vendored, APathThatIsBuiltInLeadsToEachRevisionsOwnData) {
  create(
      plain +
      R"(target_compile_definitions(speed PRIVATE SOURCE="${CMAKE_SOURCE_DIR}" BINARY="${CMAKE_BINARY_DIR}")
add_custom_command(TARGET speed POST_BUILD COMMAND cp ${CMAKE_SOURCE_DIR}/data copied))");
  write("cases.cpp", R"(#include "benchmark.hpp"
#include <sys/stat.h>
int size_of(const char* file) { struct stat data{}; return stat(file, &data) == 0 ? data.st_size : 0; }
static benchmark::Registered one("source", [] { return size_of(SOURCE "/data"); });
static benchmark::Registered two("binary", [] { return size_of(BINARY "/copied"); });)");
  write("data", "1");
  commit("1");
  write("data", "22");
  commit("1");
  EXPECT_THAT(bench({"compare", "HEAD~", "HEAD"}), Exits(1, HasSubstr("2 slower.")));
}

TEST_F(Vendored, HistoryDoesNotPassALastCommitThatDoesNotBuild) {
  create(plain);
  commit("100");
  commit("101");
  commit("no number");
  EXPECT_THAT(bench({"history", "HEAD~2..HEAD"}),
              Exits(2, HasSubstr("the last commit does not build")));
}

TEST_F(Vendored, BisectAndHistoryFollowABenchmarkThatGainsASetting) {
  create(plain);
  commit("100");
  const std::string slowed = commit("200").substr(0, 10);
  name_benchmark("first/process_time");
  commit("200");
  EXPECT_THAT(bench({"bisect", "HEAD~2", "HEAD", "--strict", "--no-counts"}),
              Exits(1, HasSubstr("at:\n  " + slowed)));
  EXPECT_THAT(bench({"history", "HEAD~2..HEAD", "--strict"}), Exits(1, HasSubstr("): " + slowed)));
}

TEST_F(Vendored, ABenchmarkThatWasAddedLaterIsStillSearched) {
  create(plain);
  name_benchmark("gone");
  commit("100");
  name_benchmark("first");
  const std::string added = commit("100");
  const std::string slowed = commit("200");

  EXPECT_THAT(
      bench({"history", "HEAD~2..HEAD"}),
      Exits(1, AllOf(HasSubstr("Added in " + added.substr(0, 10)),
                     HasSubstr("slower +100.0% (+100.0% to +100.0%): " + slowed.substr(0, 10)))));
  EXPECT_THAT(bench({"bisect", "HEAD~2", "HEAD"}),
              Exits(2, AllOf(HasSubstr("first was added within the range"),
                             HasSubstr("share no benchmark"))));
  EXPECT_THAT(bench({"bisect", "HEAD~2", "HEAD", "--metric", "oops"}),
              Exits(2, HasSubstr("no benchmark has a counter called 'oops'")));
  EXPECT_THAT(bench({"compare", "HEAD~2", "HEAD"}), Exits(2, HasSubstr("share no benchmark")));
  EXPECT_THAT(bench({"compare", "HEAD~2", "HEAD", "--benchmarks-from", "HEAD", "cases.cpp"}),
              doubled_by_a_worker);
  EXPECT_THAT(bench({"compare", "HEAD~2", "HEAD", "--benchmarks-from", "HEAD", "cases.cc"}),
              Exits(2, HasSubstr("has no 'cases.cc'")));
}

TEST_F(Vendored, BisectAndHistoryFollowAnExactMetric) {
  create(plain);
  write("friends4.json", R"({"target": "speed", "layouts": 1, "metrics": ["allocations"]})");
  commit("100");
  const std::string allocates =
      commit("[] { int* volatile block = new int; delete block; return 100; }()");
  commit("[] { int* volatile block = new int; delete block; return 101; }()");
  EXPECT_THAT(bench({"bisect", "HEAD~2", "HEAD", "--no-counts"}),
              Exits(1, HasSubstr("starts at:\n  " + allocates.substr(0, 10))));
  EXPECT_THAT(bench({"history", "HEAD~2..HEAD"}),
              Exits(1, AllOf(HasSubstr("first [allocations]"),
                             HasSubstr("): " + allocates.substr(0, 10)))));
}

TEST_F(Vendored, AnEditedLineIsSetAgainstWhatItWas) {
  create(plain);
  commit("[] { for (int step = 0; step < 1000; ++step) asm volatile(\"\"); return 1; }()");
  commit("[] { for (int step = 0; step < 1100; ++step) asm volatile(\"\"); return 1; }()");
  ASSERT_THAT(friends4({"bench", "explain", "HEAD~", "HEAD", "--seconds", "0.001", "--json", "out"},
                       {{"XDG_CACHE_HOME", folder / "cache"}}),
              Exits(0, HasSubstr("What grew")));
  const support::Json line = support::Json::parse(read("out"))["lines"][0];
  EXPECT_NEAR(line["new"]["instructions"].get<double>() / line["old"]["instructions"].get<double>(),
              1.1, 0.01);
}

TEST_F(Vendored, BisectDoesNotStepOverAFullDisk) {
  create(
      "if(EXISTS ${CMAKE_SOURCE_DIR}/full)\nexecute_process(COMMAND cp /etc/passwd /dev/full "
      "COMMAND_ERROR_IS_FATAL ANY)\nendif()\n" +
      plain);
  commit("100");
  write("full", "");
  commit("100");
  fs::remove(folder / "full");
  commit("200");
  EXPECT_THAT(
      bench({"bisect", "HEAD~2", "HEAD"}),
      Exits(2, AllOf(HasSubstr("No space left on device"), Not(HasSubstr("does not build")))));
}

}  // namespace
}  // namespace friends4::bench
