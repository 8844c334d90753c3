// `bench compare` on programs that it runs. Their times are made up.
#include <fmt/format.h>

#include <csignal>

#include "bench/run/side.hpp"
#include "core/tests/program_test.hpp"

namespace friends4::bench {
namespace {

namespace fs = std::filesystem;
using testing::ContainsRegex;

class Compare : public ProgramTest {
 protected:
  std::string fake(const std::string& name, const std::string& times) {
    fs::copy_file(FAKES "/benchmarks", folder / name, fs::copy_options::overwrite_existing);
    write(name + ".times", times);
    return name;
  }

  // Its made-up times settle a comparison long before these seconds are spent.
  support::Exit live(const std::string& before, const std::string& after,
                     std::vector<std::string> more = {}) {
    more.insert(more.begin(), {"bench", "compare", fake("old one", before), fake("new; one", after),
                               "--seconds", "500"});
    return friends4(more);
  }
};

TEST_F(Compare, GivesEachVerdictOnExecutables) {
  EXPECT_THAT(live("up\t100\ndown\t100\nlevel\t100\ngone\t1\n",
                   "up\t120\ndown\t80\nlevel\t101\nfresh\t1\n", {"--json", "out"}),
              Exits(1, AllOf(ContainsRegex("up +slower +.20.0%"), ContainsRegex("down +faster"),
                             ContainsRegex("level +same"), ContainsRegex("gone +removed"),
                             ContainsRegex("fresh +added"))));
  EXPECT_THAT(
      read("out"),
      ContainsRegex("\"name\": \"up\",\n *\"verdict\": \"slower\",\n *\"change\": 0.(2|19)"));
}

TEST_F(Compare, TheThresholdAndTheFilterDecideWhatCounts) {
  EXPECT_THAT(live("a\t100\n", "a\t104\n", {"--threshold", "5"}), Exits(0, HasSubstr("1 same")));
  EXPECT_THAT(live("a\t100\nb\t1\n", "a\t200\nb\t1\n", {"--filter", "^b"}),
              Exits(0, HasSubstr("1 same")));
  EXPECT_THAT(live("a\t1\n", "a\t1\n", {"--filter", "z"}),
              Exits(2, HasSubstr("no benchmark matches 'z'")));
  EXPECT_THAT(live("a\t1\n", "a\t1\n", {"--filter", "("}),
              Exits(2, HasSubstr("not an extended regular expression")));
}

TEST_F(Compare, ACrashOrAnErrorFailsThatBenchmarkAlone) {
  EXPECT_THAT(live("a\t1\nb\t1\nc\t1\n", "a\tcrash\nb\terror\nc\t1\n"),
              Exits(1, AllOf(ContainsRegex("a +failed.*signal 11"),
                             ContainsRegex("b +failed.*wrong answer"), ContainsRegex("c +same"))));
  EXPECT_THAT(live("a\terror\n", "a\t1\n"), Exits(0, ContainsRegex("a +unsure")));
}

TEST_F(Compare, AHungBenchmarkFailsInRealTime) {
  EXPECT_THAT(live("a\t1\n", "a\thang\n", {"--timeout", "2"}),
              Exits(1, ContainsRegex("a +failed.*did not end in time")));
}

TEST_F(Compare, AHangOnBothSidesTimesNothing) {
  EXPECT_THAT(live("a\thang\n", "a\thang\n", {"--timeout", "0.01"}),
              Exits(2, ContainsRegex("a +unsure.*either side.*did not end in time")));
}

TEST_F(Compare, AnInterruptWritesWhatIsKnownAndLeavesNoProcess) {
  fs::create_directory(folder / "tmp");
  support::Process compare(
      {.arguments = {"sh", "-c", R"(echo $$ >&4; exec "$@")", "sh",
                     support::program_folder() / "friends4", "bench", "compare",
                     fake("a", "y\terror\nx\thang\n"), "a", "--json", "out"},
       .environment = {{"TMPDIR", folder / "tmp"}},
       .directory = folder.path()});
  const pid_t started = std::stoi(compare.receive(support::tool_timeout).value());
  while (!fs::exists(folder / "a.hung") || fs::is_empty(folder / "a.hung")) usleep(1000);
  const std::string hung = std::to_string(std::stoi(read("a.hung")));
  kill(started, SIGTERM);
  const support::Exit exit = compare.finish(support::tool_timeout);
  EXPECT_EQ(exit.code, SIGTERM);
  EXPECT_THAT(exit.out, HasSubstr("interrupted"));
  EXPECT_FALSE(fs::exists("/proc/" + hung));
  EXPECT_THAT(read("out"), AllOf(HasSubstr("wrong answer"), HasSubstr("not measured")));
  EXPECT_TRUE(fs::is_empty(folder / "tmp"));
}

TEST_F(Compare, NamesStayTextInEveryReport) {
  const std::string name = "f<a|b>(*$x)[1]{2}^";
  EXPECT_THAT(live(name + "\t1\n", name + "\t2\n", {"--markdown", "md", "--html", "html"}),
              Exits(1, HasSubstr(name + "  slower")));
  EXPECT_THAT(read("md"), HasSubstr(R"(| f&lt;a\|b&gt;(\*\$x)\[1\]{2}^ | slower |)"));
  EXPECT_THAT(read("html"),
              AllOf(HasSubstr("f&#60;a|b&#62;"), Not(HasSubstr("<a|b>")), Not(HasSubstr("http"))));
}

TEST_F(Compare, NamesThatDifferOnlyInTheLibrarysSettingsAreOneBenchmark) {
  EXPECT_THAT(live("a/threads:1\t1\na/threads:4\t1\n", "a/threads:1\t1\na/threads:8\t2\n"),
              Exits(0, HasSubstr("1 removed, 1 added and 1 same")));
  EXPECT_THAT(live("a\t1\n", "a/min_time:0.100\t2\n", {"--filter", "^a$"}),
              Exits(1, HasSubstr("1 slower.")));
}

TEST_F(Compare, AnExecutableCanFaceASavedFile) {
  write("x", R"({"benchmarks": [{"name": "a", "cpu_time": 100}, {"name": "a", "cpu_time": 100.1},
                                {"name": "a", "cpu_time": 100.2}, {"name": "a", "cpu_time": 100.3}]})");
  EXPECT_THAT(friends4({"bench", "compare", "x", fake("y", "a\t150\n"), "--seconds", "500"}),
              Exits(1, AllOf(ContainsRegex("a +slower"), HasSubstr("unpaired"))));
}

TEST_F(Compare, SparesTheShellsOwnChildrenAndAddsToItsFiles) {
  const std::string script =
      R"(echo kept >log; sleep 1000 & echo $! >id; exec "$0" bench compare a a --markdown /dev/stdout >>log)";
  fake("a", "x\t1\n");
  support::Process shell(
      {.arguments = {"sh", "-c", "setsid sh -c \"$1\" \"$0\"; echo >&4; sleep 1000",
                     support::program_folder() / "friends4", script},
       .directory = folder.path()});
  ASSERT_TRUE(shell.receive(support::tool_timeout));
  EXPECT_EQ(kill(std::stoi(read("id")), 0), 0);
  EXPECT_THAT(read("log"),
              AllOf(HasSubstr("kept"), HasSubstr("1 same"), HasSubstr("### Benchmarks")));
}

TEST_F(Compare, SparesAStrangerThatIsOrphanedWhileItRuns) {
  // The subshell ends once the comparison has begun, and the comparison only after that.
  const std::string script = R"(
    (sleep 1000 & echo $! >id; until [ -s a.hung ]; do sleep .01; done) &
    exec "$0" bench compare a a --timeout 0.5)";
  fake("a", "x\thang\n");
  support::Process shell({.arguments = {"sh", "-c", "sh -c \"$1\" \"$0\"; echo >&4; sleep 1000",
                                        support::program_folder() / "friends4", script},
                          .directory = folder.path()});
  ASSERT_TRUE(shell.receive(support::tool_timeout));
  EXPECT_THAT(support::read_file(fmt::format("/proc/{}/stat", std::stoi(read("id")))),
              HasSubstr("(sleep) S"));
}

TEST_F(Compare, AProgramThatCannotBeAWorkerIsSaidToBeNone) {
  EXPECT_THAT(live("a\t1\n", "a\t1\n"), Exits(0, HasSubstr("each sample was a new process")));
}

TEST_F(Compare, SidesThatShareNoBenchmarkDoNotPass) {
  EXPECT_THAT(live("a\t1\n", "b\t1\n"), Exits(2, HasSubstr("share no benchmark")));
}

TEST_F(Compare, ShardsSplitTheSuiteWithNoneLeftOver) {
  const std::string times = "a\t1\nb\t1\nc\t1\n";
  EXPECT_THAT(live(times, times, {"--shard", "1/2"}),
              Exits(0, ContainsRegex("\na +same[^\n]*\nc +same[^\n]*\n\n")));
  EXPECT_THAT(live(times, times, {"--shard", "2/2"}),
              Exits(0, ContainsRegex("new\nb +same[^\n]*\n\n")));
  EXPECT_THAT(live(times, times, {"--shard", "4/4"}), Exits(0, HasSubstr("No benchmark falls")));
  EXPECT_THAT(live(times, times, {"--shard", "3/2"}), Exits(2, HasSubstr("--shard takes I/N")));
}

TEST_F(Compare, APatternHasItsOwnThresholdOrIsLeftOut) {
  EXPECT_THAT(live("io/a\t100\nb\t100\nc\t1\n", "io/a\t115\nb\t115\nc\t9\n",
                   {"--threshold-for", "^io/=20", "--filter=-^c"}),
              Exits(1, AllOf(ContainsRegex("io/a +same.*threshold 20%"),
                             HasSubstr("1 slower and 1 same"))));
  EXPECT_THAT(live("a\t1\n", "a\t1\n", {"--threshold-for", "a"}),
              Exits(2, HasSubstr("PATTERN=PERCENT")));
}

TEST_F(Compare, TheLibrarysVariablesAreIgnored) {
  EXPECT_THAT(
      friends4({"bench", "--workload", "random-4", "--size", "4x4", "--seconds", "0.01"},
               {{"BENCHMARK_OUT", write("mine", "kept")}, {"BENCHMARK_LIST_TESTS", "true"}}),
      Exits(0, HasSubstr("Overall")));
  EXPECT_EQ(read("mine"), "kept");
}

TEST_F(Compare, ASmallChangeBetweenTwoExecutablesIsNoAlarm) {
  EXPECT_THAT(
      live("a\t100\n", "a\t106\n"),
      Exits(0, ContainsRegex("a +unsure.*at most .6.0%, which may come from where the linker")));
}

TEST_F(Compare, AListOfBenchmarksMayBeJson) {
  write("lister",
        "#!/bin/sh\necho '{\n \"benchmarks\": [\n{\"name\": \"a/1\"},\n{\"name\": \"b\"}]}'\n");
  fs::permissions(folder / "lister", fs::perms::owner_all);
  EXPECT_THAT(open_side({}, folder / "lister").names, testing::ElementsAre("a/1", "b"));
}

}  // namespace
}  // namespace friends4::bench
