#include <random>

#include "bench/regress/explain/explain.hpp"
#include "core/support/json_file.hpp"
#include "core/tests/program_test.hpp"

namespace friends4::bench {
namespace {

using support::Json;

TEST(ReadableName, KeepsWhatAProgrammerWrote) {
  EXPECT_EQ(readable_name("bool kernel::(anonymous namespace)::Lanes<2, 32>::play(int, "
                          "int) const [clone .isra.0]"),
            "kernel::Lanes::play");
  EXPECT_EQ(readable_name("operator new(unsigned long)"), "operator new");
  EXPECT_EQ(readable_name("Sum<int>::operator()(int)"), "Sum::operator()");
  EXPECT_EQ(readable_name("(below main)"), "(below main)");
}

TEST(CallgrindFile, LeavesOutTheCostsOfCalleesAndCountsAllocations) {
  const auto sites = parse_callgrind(
      "events: Ir Bcm\nfn=f\n0x10 3 7 2\ncfn=malloc\ncalls=5 0x20 0\n0x14 4 900 9\ntotals: 7\n");
  ASSERT_EQ(sites.size(), 2U);
  EXPECT_EQ(sites[0].counts.cost(), 27);
  EXPECT_EQ(sites[1].counts.cost(), 0);
  EXPECT_EQ(sites[1].counts.allocations, 5);
  EXPECT_THROW(parse_callgrind("events: Ir\n0x10 3 7\n"), BadProfile);
}

TEST(Explanation, SaysWhenTimeChangedAndCountsDidNot) {
  const Profile profile{.total = {.instructions = 100},
                        .functions = {{"f", {"f", {.instructions = 100}}}},
                        .lines = {}};
  Explanation explanation = find_growth({{"divide", profile, profile}}, 0.02);
  explanation.benchmarks[0].timing =
      Change{"divide", Verdict::slower, Estimate{0.3, 0.2, 0.4}, 10, 13};
  EXPECT_THAT(document_of(explanation).text(),
              HasSubstr("The time of divide changed by +30.0% and its counts did not"));
}

// Each batch has the machine's speed of its moment, and each function the noise of its few samples.
TimeProfile simulated_time(const std::map<std::string, double>& slowdowns, unsigned seed) {
  std::mt19937 random(seed);
  const auto noise = [&](double reach) {
    return 1 + reach * (static_cast<double>(random() % 2001) / 1000 - 1);
  };
  TimeProfile profile;
  for (int count = 0; count < 32; ++count) {
    TimeBatch& batch = profile.batches.emplace_back();
    const double speed = noise(0.3);
    for (const std::string name : {"a", "b", "c", "d", "e"}) {
      profile.names[name] = name;
      batch.before.functions[name] = 20 * speed * noise(0.2);
      batch.after.functions[name] =
          20 * speed * noise(0.2) * (slowdowns.contains(name) ? slowdowns.at(name) : 1);
      batch.before.total += batch.before.functions[name];
    }
  }
  return profile;
}

TEST(TimeGrowth, NamesTheSlowedFunctionAndNotTheNoise) {
  int false_alarms = 0;
  for (unsigned seed = 0; seed < 100; ++seed) {
    false_alarms +=
        find_growth({{.benchmark = "x", .time = simulated_time({}, seed)}}, 0.02).functions.empty()
            ? 0
            : 1;
    const Explanation found =
        find_growth({{.benchmark = "x", .time = simulated_time({{"d", 1.5}}, seed)}}, 0.02);
    EXPECT_EQ(found.functions.at(0).name, "d");
    EXPECT_NEAR(found.functions[0].time->growth.value, 0.1, 0.04);
  }
  EXPECT_LE(false_alarms, 2);
}

class Explain : public ProgramTest {
 protected:
  Json explain(const char* before, const char* after, const char* filter = ".") {
    EXPECT_THAT(friends4({"bench", "explain", support::program_folder() / before,
                          support::program_folder() / after, "--filter", filter, "--seconds",
                          "0.001", "--json", "out"}),
                Exits(0, HasSubstr("instructions")));
    return Json::parse(read("out"));
  }
};

TEST_F(Explain, NamesTheInlinedFunctionThatGrewAndLeavesOutSetUp) {
  const Json found = explain("work-100", "work-200");
  EXPECT_THAT(found["functions"].dump(), HasSubstr("growing_part in work"));
  const Json& counts = found["benchmarks"][0];
  EXPECT_EQ(counts["new"]["allocations"].get<int>() - counts["old"]["allocations"].get<int>(), 100);
  EXPECT_LT(counts["new"]["instructions"], 100'000);
}

TEST_F(Explain, TheSameCodeGivesTheSameCounts) {
  const Json counts = explain("friends4-benchmarks", "friends4-benchmarks",
                              "^column-lists/random-8/8x8")["benchmarks"][0];
  for (const char* exact : {"instructions", "allocations"})
    EXPECT_EQ(counts["old"][exact], counts["new"][exact]);
  // The simulated caches start as the set-up left them, and that reads the date and the load.
  for (const char* misses : {"branch_misses", "cache_misses"}) {
    EXPECT_NEAR(counts["old"][misses].get<double>(), counts["new"][misses].get<double>(), 1);
  }
}

TEST_F(Explain, TheFirstLineIsThePlantedOne) {
  const Json found = explain("causes-OLD", "causes-SLOWER");
  EXPECT_EQ(found["benchmarks"].size(), 7U);
  for (const Json& benchmark : found["benchmarks"]) {
    const std::string name = benchmark["name"];
    EXPECT_THAT(benchmark["lines"][0]["name"].get<std::string>(), HasSubstr("/* " + name + " */"));
    EXPECT_LT(benchmark["new"]["instructions"], name == "lookup" ? 2'000 : 100'000) << name;
    EXPECT_NEAR(benchmark["lines"][0]["new"]["allocations"], name == "allocation" ? 1 : 0, 0.01)
        << name;
  }
}

TEST_F(Explain, ShowsTheCallThatInliningHadSaved) {
  const auto programs = support::program_folder();
  EXPECT_THAT(friends4({"bench", "explain", programs / "causes-OLD", programs / "causes-SLOWER",
                        "--filter", "inlining", "--seconds", "0.001", "--markdown", "md"}),
              Exits(0, testing::ContainsRegex("1000  (call|bl) ")));
  EXPECT_THAT(read("md"), HasSubstr("| runs | old instruction | runs | new instruction |"));
}

// A stand-in for Valgrind says what the real one does of clang's DWARF 5, up to version 3.19.
TEST_F(Explain, DebugInformationThatValgrindCannotReadGetsTheWayOutAndNotItsLog) {
  write("bin/valgrind",
        "#!/bin/sh\necho '==1== Valgrind: debuginfo reader: Possibly corrupted' >&2\nexit 1\n");
  std::filesystem::permissions(folder / "bin/valgrind", std::filesystem::perms::owner_all);
  const std::string program = support::program_folder() / "work-100";
  EXPECT_THAT(friends4({"bench", "explain", program, program, "--seconds", "0.001"},
                       {{"PATH", (folder / "bin:").string() + std::getenv("PATH")}}),
              Exits(2, AllOf(HasSubstr("-gdwarf-4"), Not(HasSubstr("==")))));
}

TEST(ExplanationPage, DrawsEachFunctionAndKeepsNamesAsText) {
  const Explanation found =
      find_growth({{.benchmark = "<a&b>", .time = simulated_time({{"d", 1.5}}, 1)}}, 0.02);
  EXPECT_THAT(document_of(found).html(),
              AllOf(HasSubstr("What grew most: d"), HasSubstr("class=\"flame\""),
                    HasSubstr("&#60;a&#38;b&#62;"), Not(HasSubstr("<a&b>"))));
}

}  // namespace
}  // namespace friends4::bench
