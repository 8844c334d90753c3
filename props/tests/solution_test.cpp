// `--solution` on props, bench and fuzz. Each case is a right solution with an edit or two.
#include <csignal>

#include <friends4/friends4.hpp>

#include "core/support/json_file.hpp"
#include "core/tests/program_test.hpp"
#include "props/solution/check.hpp"

namespace friends4 {
namespace {

using testing::ContainsRegex;
using Edits = std::vector<std::pair<std::string, std::string>>;

const std::string hangul_in_cp949 = "\xC7\xD1\xB1\xDB \x8C\x63";

class UsersSolution : public ProgramTest {
 protected:
  /// An edit from "" adds to the start, and one from "$" to the end.
  std::string solution(const std::string& name, const Edits& edits = {},
                       const std::string& line_end = "\n") {
    std::string code = support::read_file(SOLUTIONS "/right" + name.substr(name.rfind('.')));
    for (const auto& [from, to] : edits)
      code.replace(from == "$" ? code.size() : code.find(from), from.size(), to);
    std::string saved;
    for (const char c : code) saved += c == '\n' ? line_end : std::string(1, c);
    return write(name, saved);
  }

  support::Exit props(const std::string& file,
                      std::map<std::string, std::string> environment = {{"LC_ALL", "C"}}) {
    return friends4({"props", "--solution", file, "--cases", "60", "--json", "out"},
                    std::move(environment));
  }

  /// A solution that does `misdeed` on any board with a square.
  support::Exit props_on(const std::string& name, const std::string& misdeed) {
    const std::string ending = name.substr(name.rfind('.'));
    if (ending == ".py") return props(solution(name, {{"removed += len(gone)", misdeed}}));
    if (ending == ".js") return props(solution(name, {{"removed += gone.size;", misdeed}}));
    return props(solution(
        name, {{"return removed;", "if (removed > 0) { " + misdeed + " } return removed;"}}));
  }

  support::Exit fuzz(const Edits& edits) {
    return friends4({"fuzz", "--seconds", "400", "--seed", "1", "--state", "kept", "--solution",
                     solution("a.cpp", edits)});
  }
};

const auto passes = Exits(0, AllOf(HasSubstr("Passed"), Not(HasSubstr("Warning"))));

template <class Matcher>
auto fails_with(Matcher output) {
  return Exits(1, AllOf(HasSubstr("wrong on this 2x2 board"), output));
}

TEST_F(UsersSolution, ARealCppFilePasses) {
  EXPECT_THAT(props(solution("[1차] 프렌즈4블록 \"내 것\".cpp",
                             {{"", "\uFEFF#include <bits/stdc++.h>\n"},
                              {"return removed;",
                               "std::cout << 99 << std::endl; std::cerr << m; return removed;"},
                              {"$", "int main() { int m; while (true) std::cin >> m; }"}},
                             "\r\n")),
              passes);
}

TEST_F(UsersSolution, CppMayLeanOnHeadersAndNameAGlobalMap) {
  const std::string start =
      "#include <vector>\nusing namespace std; char map[30][30]; // " + hangul_in_cp949;
  EXPECT_THAT(props(solution("a.cpp",
                             {{"#include <vector>", start},
                              {"std::vector<std::string> board", "vector<string>& board"},
                              {"return removed;", "memset(map, 0, sizeof map); return removed;"}})),
              passes);
  EXPECT_THAT(props(solution(
                  "b.cpp", {{"#include <vector>", start},
                            {"return removed;", "queue<int> q; map[0][0] = 0; return removed;"}})),
              passes);
}

TEST_F(UsersSolution, RealFilesInTheOtherLanguagesPass) {
  EXPECT_THAT(props(solution("내 풀이 [2].py",
                             {{"", "# " + hangul_in_cp949 + "\n"},
                              {"return removed", "print(1); return removed / 1"},
                              {"$", "if __name__ == '__main__':\n    input()\n"}},
                             "\r\n")),
              passes);
  EXPECT_THAT(props(solution("내 풀이 [2].js",
                             {{"", "// " + hangul_in_cp949 + "\n"},
                              {"let removed", "console.log(1); let removed"},
                              {"$", "if (require.main === module) process.exit(3);"}},
                             "\r\n")),
              passes);
  EXPECT_THAT(
      props(solution("내 풀이 [2].java",
                     {{"", "package kakao.blind; // " + hangul_in_cp949 + "\n"},
                      {"int removed", "System.out.println(1); int removed"},
                      {"$", "public class Main { public static void main(String[] a) {} }"}},
                     "\r\n")),
      passes);
}

TEST_F(UsersSolution, FilesAsPeopleKeepThemPass) {
  EXPECT_THAT(props(solution("a.java", {{"class Solution", "public class Friends4Block"},
                                        {"public int", "static int"}})),
              passes);
  EXPECT_THAT(props(solution("a.cpp", {{"", "#include <set>\n"},
                                       {"removed = 0", "removed = std::set<int>().contains(m)"},
                                       {"$",
                                        "int main() { FILE* f; int m; freopen_s(&f, \"in\", \"r\", "
                                        "stdin); scanf_s(\"%d\", &m); }"}})),
              passes);
  EXPECT_THAT(props(solution("b.cpp", {{"int removed", "int concept; int removed"}})), passes);
  EXPECT_THAT(
      props(solution("a.py", {{"removed = 0", "removed = zero()"},
                              {"$", "m = int(input())\nexit()\ndef zero():\n    return 0\n"}})),
      passes);
  EXPECT_THAT(props(solution("a.js", {{"$", "test('one', () => {});"}})), passes);
  EXPECT_THAT(props(solution("b.js", {{"$", "process.exit(0);"}})), passes);
}

TEST_F(UsersSolution, OneThatFailsOnlyWhileTimedLeavesTheRestRanked) {
  EXPECT_THAT(
      friends4(
          {"bench", "--workload", "random-4", "--size", "6x6", "--seconds", "0.2", "--solution",
           solution("right.cpp"), "--solution",
           solution("tires.cpp",
                    {{"int removed",
                      "static int calls; if (++calls > 200) __builtin_trap(); int removed"}})}),
      Exits(1, AllOf(ContainsRegex("right.cpp +[0-9]"),
                     HasSubstr("tires.cpp failed while it was timed"))));
}

TEST_F(UsersSolution, AWrongAnswerComesWithAllThatIsNeededToMendIt) {
  EXPECT_THAT(props_on("a.py", "return 3"),
              fails_with(AllOf(HasSubstr("expected: 4\n  got:      3"), HasSubstr("[A][A]\n[A][A]"),
                               HasSubstr("\n2, 2, [\"AA\", \"AA\"]\n"),
                               HasSubstr("props --solution a.py --board AA/AA"))));
  const auto json = support::Json::parse(read("out"));
  EXPECT_EQ(json["board"], support::Json({"AA", "AA"}));
  EXPECT_EQ(json["expected"], 4);
  EXPECT_EQ(json["got"], 3);
}

TEST_F(UsersSolution, ACppCrashNamesTheUsersLine) {
  EXPECT_THAT(props_on("내 것.cpp", "removed += board[m][0];"),
              fails_with(HasSubstr("내 것.cpp:24")));
  EXPECT_THAT(props_on("a.cpp", "board.at(m);"),
              fails_with(AllOf(HasSubstr("out_of_range"), HasSubstr("a.cpp:24"))));
}

TEST_F(UsersSolution, AnExceptionNamesTheUsersLine) {
  EXPECT_THAT(props_on("a.py", "board[m]"),
              fails_with(AllOf(HasSubstr("IndexError"), HasSubstr("a.py\", line 12"))));
  EXPECT_THAT(props_on("a.js", "board[m][0];"),
              fails_with(AllOf(HasSubstr("TypeError"), HasSubstr("a.js:14"))));
  EXPECT_THAT(props_on("a.java", "board[m].length();"),
              fails_with(AllOf(HasSubstr("OutOfBounds"), HasSubstr("Solution.java:25"))));
}

TEST_F(UsersSolution, AnEarlyExitIsAFailure) {
  const auto exited = fails_with(HasSubstr("exited with status 0 and returned nothing"));
  EXPECT_THAT(props_on("a.cpp", "exit(0);"), exited);
  EXPECT_THAT(props_on("a.py", "exit(0)"), exited);
  EXPECT_THAT(props_on("a.js", "process.exit(0);"), exited);
  EXPECT_THAT(props_on("a.java", "System.exit(0);"), exited);
}

TEST_F(UsersSolution, AnEndlessLoopIsStoppedWithAllThatItStarted) {
  EXPECT_THAT(props_on("a.py", "import os; os.system('echo $$ >id; exec sleep 1000')"),
              fails_with(HasSubstr("an endless loop?")));
  EXPECT_EQ(kill(std::stoi(read("id")), 0), -1);
}

TEST_F(UsersSolution, OutputAndMemoryHaveLimits) {
  // With no limit on time, which a busy machine would reach first.
  const auto failure_of = [&](const std::string& misdeed) {
    props::Solution greedy(
        props::read_source_file(folder / solution("a.py", {{"removed += len(gone)", misdeed}})));
    const Board square = Board::from_rows({"AA", "AA"});
    return greedy.solve(square, props::Solution::Mode::fresh, support::tool_timeout).failure;
  };
  EXPECT_EQ(failure_of("while True: print('x' * 99999)"), "printed more than 64 MB");
  EXPECT_EQ(failure_of("while True: board.append(b'x' * (2**28 + m))"),
            "passed the limit on memory");
}

TEST_F(UsersSolution, AFailedForkIsNotTheSolutionsFault) {
  const std::string file = solution(
      "a.cpp",
      {{"$", "#include <cerrno>\nextern \"C\" int fork() { errno = EAGAIN; return -1; }"}});
  EXPECT_THAT(props(file), Exits(2, HasSubstr("cannot start a process: Resource temporarily")));
}

TEST_F(UsersSolution, AnInterruptWhileItCompilesLeavesNoFolder) {
  // The check's build, which has the sanitizers, never ends.
  write("slow", "#!/bin/sh\ncase $* in *sanitize*) touch begun; exec sleep 1000; esac\n");
  std::filesystem::permissions(folder / "slow", std::filesystem::perms::owner_all);
  std::filesystem::create_directory(folder / "tmp");
  for (const char* verb : {"props", "bench"}) {
    support::Process command({.arguments = {"sh", "-c", R"(echo $$ >&4; exec "$@")", "sh",
                                            support::program_folder() / "friends4", verb,
                                            "--solution", solution("a.cpp")},
                              .environment = {{"TMPDIR", folder / "tmp"}, {"CXX", folder / "slow"}},
                              .directory = folder.path()});
    const pid_t started = std::stoi(command.receive(support::tool_timeout).value());
    while (!std::filesystem::remove(folder / "begun")) usleep(1000);
    kill(started, SIGTERM);
    EXPECT_EQ(command.finish(support::tool_timeout).code, SIGTERM);
    EXPECT_TRUE(std::filesystem::is_empty(folder / "tmp")) << verb;
  }
}

TEST_F(UsersSolution, GlobalsThatSurviveAreOnlyAWarning) {
  const auto warned =
      Exits(0, AllOf(HasSubstr("Passed"), HasSubstr("globals survive from an earlier call")));
  EXPECT_THAT(props(solution("a.cpp", {{"int removed", "static int removed"}})), warned);
  EXPECT_THAT(props(solution("a.py", {{"removed = 0", "global removed"}, {"", "removed = 0\n"}})),
              warned);
  EXPECT_THAT(props(solution("a.js", {{"let removed = 0;", ""}, {"", "let removed = 0;\n"}})),
              warned);
  EXPECT_THAT(props(solution("a.java", {{"int removed = 0;", ""},
                                        {"public int", "static int removed; public int"}})),
              warned);
}

TEST_F(UsersSolution, ACompileErrorShowsTheCompilersMessage) {
  EXPECT_THAT(props(write("a.cpp", "\nint solution() { return oops; }")),
              Exits(2, ContainsRegex("a.cpp:2.*oops")));
  EXPECT_THAT(props(write("a.java", "class Solution {\n int x = oops; }")),
              Exits(2, HasSubstr("a.java:2: error")));
  EXPECT_THAT(props(write("a.py", "def solution(:")), Exits(2, HasSubstr("SyntaxError")));
  EXPECT_THAT(props(write("a.js", "function solution( {")), Exits(2, HasSubstr("SyntaxError")));
}

TEST_F(UsersSolution, NoSolutionOrNoLanguageExitsWith2) {
  for (const char* name : {"a.cpp", "a.py", "a.js", "a.java"}) {
    EXPECT_THAT(props(solution(name, {{"solution(", "solve("}})),
                Exits(2, ContainsRegex("no (function|class).*solution")))
        << name;
  }
  EXPECT_THAT(props("a.java", {{"PATH", "/nowhere"}}),
              Exits(2, HasSubstr("needs javac, which is not installed")));
  EXPECT_THAT(props(write("a.rb", "")), Exits(2, HasSubstr(".cpp, .java, .py or .js")));
  EXPECT_THAT(friends4({"bench", "--solution", "a.py"}), Exits(2, HasSubstr("takes only C++")));
}

TEST_F(UsersSolution, BenchBuildsItWithItsArgumentsAndRanksItOnAllThatItTakes) {
  write("more.cpp", "int one() { return ONE; }");
  solution("mine.cpp", {{"", "int one();\n"}, {"return removed;", "return removed * one();"}});
  std::string boards = "A.\nAA\n\n";
  for (const int width : {2, 9, 30, 31, 40, 41})
    boards += std::string(width, 'A') + "\n" + std::string(width, 'B') + "\n\n";
  EXPECT_THAT(
      friends4({"bench", "--boards", write("f", boards), "--seconds", "0.01", "--json", "out",
                "--solution", "mine.cpp", "--solution-arg", "more.cpp", "--solution-arg", "-DONE=1",
                "--solution-limit", "2x40", "--using", "grid"}),
      Exits(0, HasSubstr("up to 2x40 and full")));
  const auto group = support::Json::parse(read("out"))["workloads"].back();
  EXPECT_EQ(group["boards"], 5);
  EXPECT_EQ(group["ranking"].size(), 3U);
  EXPECT_EQ(group["unranked"].size(), 0U);
}

TEST_F(UsersSolution, BenchRanksOnlyTheRightAndStateless) {
  const support::Exit exit = friends4(
      {"bench", "--workload", "random-4", "--size", "6x6", "--size", "31x2", "--seconds", "0.01",
       "--json", "out", "--solution",
       solution("right one.cpp", {{"", "#include <cstdio>\n"},
                                  {"return removed;", "std::puts(\"chatter\"); return removed;"}}),
       "--solution", solution("wrong.cpp", {{"return removed;", "return 0;"}}), "--solution",
       solution("stateful.cpp", {{"int removed", "static int removed"}})});
  EXPECT_THAT(
      exit,
      Exits(1, AllOf(ContainsRegex("right one.cpp +[0-9]"), HasSubstr("wrong.cpp is wrong"),
                     HasSubstr("stateful.cpp cannot be ranked"),
                     HasSubstr("only full boards from 2x2 to 30x30"), Not(HasSubstr("chatter")))));
  EXPECT_EQ(support::Json::parse(read("out"))["workloads"][0]["unranked"].size(), 2U);
}

TEST_F(UsersSolution, FuzzingFindsAndKeepsAFaultAtOneSize) {
  EXPECT_THAT(fuzz({{"int removed", "if (m == 17 && n == 13) return -1; int removed"}}),
              Exits(1, HasSubstr("wrong on this 17x13 board")));
  EXPECT_EQ(parse_boards(read("kept/findings/solution-a-a-wrong-answer")).at(0).size(),
            (Size{17, 13}));
  EXPECT_FALSE(std::filesystem::is_empty(folder / "kept/corpus/solution-a"));
}

TEST_F(UsersSolution, FuzzingFindsAFaultAfterManyRoundsInRealTime) {
  EXPECT_THAT(fuzz({{"int removed", "int rounds = -1; int removed"},
                    {"before = removed;", "before = removed; ++rounds;"},
                    {"return removed;", "return removed + (rounds == 157);"}}),
              Exits(1, HasSubstr("in 157 rounds")));
}

TEST_F(UsersSolution, TheSlowestBoardsAreFoundSavedAndTimedInRealTime) {
  EXPECT_THAT(
      friends4({"fuzz", "slowest", "--solution", solution("a.cpp"), "--size", "8x4", "--seconds",
                "1", "--out", "slow"}),
      Exits(0, AllOf(ContainsRegex("8x4 .*a.cpp"), ContainsRegex("slow +[0-9].*random-2 +[0-9]"))));
  EXPECT_GE(solve(parse_boards(read("slow")).at(0)).rounds, 4);
}

TEST_F(UsersSolution, ARepresentationPosesAsOneForItsSlowestBoardsInRealTime) {
  EXPECT_THAT(
      friends4({"fuzz", "slowest", "grid", "--size", "8x4", "--seconds", "1", "--out", "slow"}),
      Exits(0, ContainsRegex("8x4 .*grid")));
  EXPECT_GE(solve(parse_boards(read("slow")).at(0)).rounds, 4);
}

TEST_F(UsersSolution, FuzzingStartsEachCaseAfreshAndNamesADamagedInput) {
  write("corpus/solution-a/cut-short", "AABBC\nAABBC\nCC");
  EXPECT_THAT(
      friends4({"fuzz", "--seconds", "400", "--state", ".", "--jobs", "1", "--solution",
                solution("a.cpp", {{"int removed", "static int removed"}}), "--", "-runs=0"}),
      Exits(0, AllOf(ContainsRegex("a\\.cpp +[1-9][0-9]* +[1-9][0-9]* +[0-9]+ +[0-9]+ +ok"),
                     HasSubstr("cut-short is damaged"))));
}

TEST_F(UsersSolution, ShrinkingKeepsTheCauseAndAFlakyFailureIsCalledSo) {
  write("slips.py", "def solution(m, n, board):\n  if m > 3: raise IndexError()\n  return 1\n");
  EXPECT_THAT(friends4({"props", "--solution", "slips.py", "--board", "AB/CD/AB/CD/AB"}),
              Exits(1, AllOf(HasSubstr("this 4x2 board"), HasSubstr("IndexError"))));
  solution("once.py", {{"", "import os\n"},
                       {"return removed",
                        "return removed + (not os.path.exists(os.environ['MARK']) and not "
                        "os.mkdir(os.environ['MARK']))"}});
  EXPECT_THAT(
      friends4({"props", "--solution", "once.py", "--board", "AB/CD"}, {{"MARK", folder / "ran"}}),
      Exits(1, HasSubstr("once.py is flaky")));
}

}  // namespace
}  // namespace friends4
