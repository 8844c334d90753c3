#include <random>

#include "bench/commands/explain/explain.hpp"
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
  EXPECT_EQ(readable_name("NFA::add(Thread*) (.constprop.0)"), "NFA::add");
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

Explanation explained(ProfilePair pair, Subject subject = Subject::revisions) {
  std::vector pairs{std::move(pair)};
  return find_growth(pairs, 0.02, subject);
}

TEST(Explanation, SaysWhenTimeChangedAndCountsDidNot) {
  const Profile profile{.counted = {{.instructions = 100}, {{"f", {"f", {.instructions = 100}}}}}};
  const Change timing{"divide", Verdict::slower, Estimate{0.3, 0.2, 0.4}, 10, 13};
  const Explanation explanation = explained({"divide", profile, profile, timing});
  EXPECT_THAT(document_of(explanation).text(),
              HasSubstr("The time of divide changed by +30.0% and its counts did not"));
}

TEST(Explanation, SaysWhichLinesAreNumberedAsInOld) {
  const auto profile = [](const std::map<std::string, CountedCode>& code) {
    return Profile{.counted = {{.instructions = code.at("f").counts.instructions}, code}};
  };
  const Profile before = profile({{"f", {"f", {100}}}, {"f\nb+0", {"f.c:7  b", {100}}}});
  const Profile after = profile(
      {{"f", {"f", {150}}}, {"f\na+1", {"f.c:7  a", {70}}}, {"f\nb+0", {"f.c:8  b", {80}}}});
  const Explanation found = explained({"one", before, after});
  EXPECT_THAT(document_of(found).text(),
              AllOf(HasSubstr("f.c:7  a\n"), HasSubstr("f.c:7  b  (in OLD)\n")));
  EXPECT_EQ(marked_name(found.causes.lines.shrank.at(0)), "f.c:7  b  (in OLD)");
  EXPECT_EQ(explanation_json(found)["line_savings"][0]["name"], "f.c:7  b");
  EXPECT_THAT(explanation_json(found).dump(), Not(HasSubstr("in OLD")));
}

/// The nanoseconds in each stack, such as "main f".
using Stacks = std::map<std::string, double>;

// Each batch has the machine's speed of its moment, and each function the noise of its few samples.
ProfilePair simulated_time(const Stacks& before, const Stacks& after, unsigned seed = 1) {
  std::mt19937 random(seed);
  const auto noise = [&](double reach) {
    return 1 + reach * (static_cast<double>(random() % 2001) / 1000 - 1);
  };
  const auto add_batch = [&](TimeProfile& profile, const Stacks& stacks, double speed) {
    TimeBatch batch;
    TimeByStack times;
    for (const auto& [text, usual] : stacks) {
      std::istringstream words(text);
      const std::vector<std::string> stack(std::istream_iterator<std::string>(words), {});
      times[stack] = usual * speed * noise(0.2);
      profile.names[stack.back()] = stack.back();
      batch.by_key[stack.back()] += times[stack];
      batch.total += times[stack];
    }
    profile.batches.push_back(batch);
    return times;
  };
  constexpr int batches = 32;
  ProfilePair pair{"<a&b>"};
  for (int count = 0; count < batches; ++count) {
    const double speed = noise(0.3);
    for (Profile* side : {&pair.before, &pair.after}) {
      TimeProfile& profile = side->time;
      for (const auto& [stack, time] :
           add_batch(profile, side == &pair.before ? before : after, speed))
        profile.stacks[stack] += time / pair.before.time.batches.back().total / batches;
      profile.user_stacks = profile.stacks;
    }
  }
  return pair;
}

const Stacks five{{"a", 20}, {"b", 20}, {"c", 20}, {"d", 20}, {"e", 20}};
const Stacks with_slow_d{{"a", 20}, {"b", 20}, {"c", 20}, {"d", 30}, {"e", 20}};

TEST(TimeGrowth, NamesTheSlowedFunctionAndNotTheNoise) {
  int false_alarms = 0;
  for (unsigned seed = 0; seed < 100; ++seed) {
    false_alarms +=
        explained(simulated_time(five, five, seed)).causes.main_causes().empty() ? 0 : 1;
    const Growth found =
        explained(simulated_time(five, with_slow_d, seed)).causes.main_causes().at(0);
    EXPECT_EQ(found.name, "d");
    EXPECT_NEAR(found.time->growth.value, 0.1, 0.04);
  }
  EXPECT_LE(false_alarms, 2);
}

TEST(TimeGrowth, ASavingLeadsAndTheRowsAddUp) {
  const Explanation found = explained(
      simulated_time({{"a", 60}, {"b", 20}, {"c", 20}}, {{"a", 10}, {"b", 30}, {"c", 20}}));
  EXPECT_THAT(document_of(found).text(),
              testing::ContainsRegex("What shrank in.* a\n.* b\n.* the rest\n"));
  const Json json = explanation_json(found);
  EXPECT_EQ(json["savings"][0]["name"], "a");
  EXPECT_EQ(json["functions"][0]["name"], "b");
  EXPECT_NEAR(json["benchmarks"][0]["time"]["growth"], -0.4, 0.04);
  EXPECT_NEAR(json["rest"], 0, 0.005);
}

TEST(Moves, ARenameBesideASlowdownIsNoCause) {
  for (unsigned seed = 0; seed < 20; ++seed) {
    const Explanation found = explained(simulated_time(
        {{"main old", 60}, {"main slow", 40}}, {{"main new", 60}, {"main slow", 60}}, seed));
    EXPECT_EQ(found.causes.main_causes().at(0).name, "slow");
    EXPECT_THAT(document_of(found).text(),
                testing::ContainsRegex("moved +[0-9.]+% from old to new"));
  }
}

TEST(Moves, WhatIsInlinedOrTakenOutCountsWithItsCaller) {
  const Stacks whole{{"main f", 80}, {"main", 20}};
  const Stacks split{{"main f", 5}, {"main f part", 35}, {"main", 20}};
  const BenchmarkGrowth taken_out = explained(simulated_time(whole, split)).benchmarks[0];
  EXPECT_THAT(taken_out.moves, testing::ElementsAre(testing::FieldsAre(
                                   "f", "part", testing::DoubleNear(0.35, 0.03))));
  EXPECT_EQ(taken_out.causes.main_causes().at(0).name, "f");
  EXPECT_NEAR(taken_out.causes.main_causes()[0].attributed_change, -0.4, 0.04);
  EXPECT_THAT(explained(simulated_time(split, whole)).benchmarks[0].moves,
              testing::ElementsAre(testing::FieldsAre("part", "f", testing::_)));
}

TEST(Moves, AreNotSeenBetweenCallersOrBetweenContenders) {
  const ProfilePair apart = simulated_time({{"main a x", 50}, {"main b", 25}, {"main a", 25}},
                                           {{"main b y", 50}, {"main b", 25}, {"main a", 25}});
  EXPECT_THAT(explained(apart).benchmarks[0].moves, testing::IsEmpty());
  const Causes between =
      explained(simulated_time({{"main x", 50}}, {{"main y", 90}}), Subject::contenders).causes;
  EXPECT_EQ(between.functions.grew.at(0).name, "y");
  EXPECT_EQ(between.functions.shrank.at(0).name, "x");
}

TEST(Explanation, KeepsCountsApartThatAreOfOtherCode) {
  ProfilePair pair = simulated_time(five, with_slow_d);
  pair.before.counted = pair.after.counted = {
      {.instructions = 100}, {{"d", {"d", {.instructions = 100}}}}, {{"program", 16}}};
  pair.after.time.instructions = {{{"program", 16}, 1}};
  EXPECT_EQ(explained(pair).causes.main_causes().at(0).after.instructions, 100);
  pair.after.time.instructions[{"program", 4096}] = 9;
  EXPECT_EQ(explained(pair).causes.main_causes().at(0).after.instructions, 0);
  EXPECT_THAT(document_of(explained(pair)).text(),
              AllOf(HasSubstr("ran other code"), Not(HasSubstr("did not change"))));
}

TEST(Contenders, FunctionsOfOneNameAreOneRow) {
  const auto profile = [](const std::string& file, double marking, double falling) {
    return Profile{.counted = {.total = {.instructions = marking + falling},
                               .by_key = {{"mark " + file, {"mark", {.instructions = marking}}},
                                          {"fall " + file, {"fall", {.instructions = falling}}}}}};
  };
  const Causes causes =
      explained({"both", profile("a.cpp", 70, 30), profile("b.cpp", 70, 10)}, Subject::contenders)
          .causes;
  EXPECT_EQ(causes.main_causes().at(0).name, "fall");
  EXPECT_DOUBLE_EQ(causes.main_causes().at(0).attributed_change, -0.2);
}

TEST(Steps, TakeEachSampleByTheirInnermostFunction) {
  const Stacks stacks{{"play", 20}, {"play mark", 30}, {"play mark equal", 30}, {"call", 20}};
  const auto near = [](double share) { return testing::DoubleNear(share, 0.03); };
  EXPECT_THAT(time_by_step(simulated_time(stacks, stacks).before.time,
                           {{"all else", "play"}, {"marking", "^mark$"}}),
              testing::ElementsAre(testing::Pair("all else", near(0.2)),
                                   testing::Pair("marking", near(0.6))));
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

TEST_F(Explain, ASavingIsListedWithTheSavings) {
  EXPECT_THAT(explain("work-200", "work-100")["savings"].dump(), HasSubstr("growing_part in work"));
}

TEST_F(Explain, SetsTwoBenchmarksOfOneProgramSideBySideOrProfilesOne) {
  const std::string program = support::program_folder() / "causes-OLD";
  EXPECT_THAT(friends4({"bench", "explain", program, "--between", "loop", "strid", "--seconds",
                        "0.001", "--json", "out"}),
              Exits(0, AllOf(HasSubstr("What grew in loop -> stride"),
                             HasSubstr("since --seconds ran out"))));
  EXPECT_THAT(Json::parse(read("out"))["functions"][0]["name"].get<std::string>(),
              HasSubstr("stride"));
  EXPECT_THAT(Json::parse(read("out"))["savings"][0]["name"].get<std::string>(), HasSubstr("loop"));
  EXPECT_THAT(friends4({"bench", "explain", program, "--filter", "loop", "--seconds", "0.001"}),
              Exits(0, testing::ContainsRegex("(99\\..|100\\.0)% .* loop .causes.cpp.")));
  EXPECT_THAT(friends4({"bench", "explain", program, "--between", "loo", "stride"}),
              Exits(2, HasSubstr("may be loop and lookup")));
}

#ifdef __x86_64__
TEST_F(Explain, SurvivesWrongUnwindTablesInRealTime) {
  write("astray.cpp", R"cpp(#include <benchmark/benchmark.h>
                            extern "C" void astray();
                            asm(".text; .type astray, @function; astray: .cfi_startproc; mov "
                                "$9999, %ecx; .cfi_def_cfa rcx, 8;"
                                "1: dec %ecx; jnz 1b; ret; .cfi_endproc; .size astray, .-astray");
                            void run(benchmark::State& state) {
                              for (auto _ : state) astray();
                            }
                            BENCHMARK(run);
                            BENCHMARK_MAIN();)cpp");
  support::output_of({{"c++", "astray.cpp", "-lbenchmark"}, {}, folder.path()});
  const auto exit = friends4({"bench", "explain", "./a.out", "--no-counts", "--seconds", "2"});
  if (exit.err.find("the kernel refused") != std::string::npos) GTEST_SKIP() << exit.err;
  EXPECT_THAT(exit, Exits(0, HasSubstr("astray\n")));
}
#endif

TEST_F(Explain, TheCountsKeepToTheirBound) {
  const std::string program = support::program_folder() / "work-100";
  EXPECT_THAT(
      friends4({"bench", "explain", program, "--seconds", "0.001", "--count-seconds", "0.5"}),
      Exits(2, HasSubstr("took over 0.5 s")));
  EXPECT_THAT(friends4({"bench", "explain", program, "--seconds", "0.001", "--no-counts"}),
              Exits(2, AllOf(HasSubstr("since --seconds ran out"), Not(HasSubstr("Counting")))));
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
              Exits(0, AllOf(HasSubstr("triple (causes.cpp), which is no longer inlined"),
                             testing::ContainsRegex("1000  (call|bl) "))));
  EXPECT_THAT(read("md"),
              HasSubstr("| times run | old instruction | times run | new instruction |"));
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

TEST(ExplanationPage, NamesWhatGrewOutsideItsTables) {
  EXPECT_THAT(document_of(explained(simulated_time(five, with_slow_d))).html(),
              testing::ContainsRegex("<p><b>[+][0-9.]+%</b> d</p>"));
}

TEST(ExplanationPage, DrawsEachFunctionAndKeepsNamesAsText) {
  const Explanation found = explained(simulated_time(five, with_slow_d));
  EXPECT_THAT(document_of(found).html(),
              AllOf(HasSubstr("What grew most: d"), HasSubstr("class=\"flame\""),
                    HasSubstr("&#60;a&#38;b&#62;"), Not(HasSubstr("<a&b>"))));
}

}  // namespace
}  // namespace friends4::bench
