// The engine on a project that knows nothing of ours, and all that can go wrong in CI.
#include "core/support/json_file.hpp"
#include "core/tests/program_test.hpp"

namespace friends4::fuzz {
namespace {

namespace fs = std::filesystem;
using testing::ContainsRegex;

class AnyProject : public ProgramTest {
 protected:
  void write_library(const std::string& body) {
    write("src/library.c",
          "#include <signal.h>\n#include <stdio.h>\n#include <stdlib.h>\n#include <unistd.h>\n"
          "void *volatile kept; volatile int large = 2147483647;\n"
          "void parse(const char *text, size_t size) { char first = size ? *text : 0;\n" +
              body + "\n}\n");
    write("fuzz/harness.c", R"(#include <stddef.h>
void parse(const char *, size_t);
int LLVMFuzzerTestOneInput(const char *text, size_t size) {
  parse(text, size); return 0; })");
  }

  void prebuild(const std::string& body, const std::string& flag = "-O1") {
    write_library(body);
    fs::create_directory(folder / "bin");
    support::output_of({{"clang", "-g", flag, "-fsanitize=address,fuzzer", "src/library.c",
                         "fuzz/harness.c", "-o", "bin/reader"},
                        {},
                        folder.path()});
  }

  std::string commit(const std::string& body) {
    git({"init", "--quiet"});
    write(".gitignore", "/out*\n");
    write_library(body);
    git({"add", "--all"});
    git({"commit", "--quiet", "--allow-empty", "--message", "change"});
    return git({"rev-parse", "HEAD"});
  }

  /// A fixed amount of fuzzing, whatever the machine's speed.
  support::Exit fuzz(std::vector<std::string> arguments, const std::string& runs = "0") {
    arguments.insert(arguments.begin(), {"fuzz", "--seconds", "300", "--jobs", "1", "--seed", "1"});
    if (fs::exists(folder / "bin")) arguments.insert(arguments.begin() + 1, {"--prebuilt", "bin"});
    arguments.insert(arguments.end(), {"--", "-runs=" + runs});
    return friends4(arguments);
  }

  support::Exit in_shell(const std::string& script) {
    return support::run(
        {{"bash", "-c", script, support::program_folder() / "friends4"}, {}, folder.path()},
        support::Seconds(120));
  }

  const std::string overflow = "if (first == 'o') large = text[size];\n";
};

TEST_F(AnyProject, InitFindsATargetAndFindingsAreDatedAndBisected) {
  const std::string leak = "if (first == 'l') { kept = malloc(9); kept = 0; }\n";
  write("fuzz/seeds/1", "long");
  write("fuzz/seeds/2", "over");
  write("fuzz/seeds/3", "undefined");
  const std::string first = commit("");
  commit(leak);
  const std::string culprit = commit(leak + overflow);
  write("friends4.json", "{ // Mine.\n\"threshold\": 3 }");
  ASSERT_THAT(friends4({"fuzz", "init"}), Exits(0, HasSubstr("Found harness")));
  EXPECT_THAT(read("friends4.json"), AllOf(HasSubstr("// Mine."), HasSubstr("fuzz/seeds")));
  commit(leak + overflow + "if (first == 'u') large += 1;");

  EXPECT_THAT(fuzz({"--since", "HEAD~", "--json", "out", "--sarif", "out.sarif"}),
              Exits(1, AllOf(HasSubstr("3 faults, 1 new since 'HEAD~'"),
                             HasSubstr("leak in library.c:7, there before"),
                             HasSubstr("undefined-behavior in library.c:9, new in this change"))));
  EXPECT_EQ(support::Json::parse(read("out"))["findings"].size(), 3U);
  EXPECT_THAT(read("out.sarif"), ContainsRegex("\"src/library.c\"[^0-9]*\"startLine\": 9"));
  EXPECT_EQ(git({"status", "--porcelain"}), "");
  const std::string reproducer = ".fuzz/findings/harness-heap-buffer-overflow-in-library.c-8";
  EXPECT_EQ(read(reproducer), "o");
  EXPECT_THAT(friends4({"fuzz", "bisect", reproducer, first, "HEAD"}),
              Exits(1, HasSubstr("starts at:\n- " + culprit.substr(0, 10))));
  EXPECT_THAT(fuzz({"--since", "HEAD"}), Exits(0, HasSubstr("none new")));
}

TEST_F(AnyProject, AnOldEndWithoutAReportIsNotNew) {
  commit("if (size == 5000) _exit(3);");
  write(".fuzz/corpus/a/long", std::string(5000, 'a'));
  EXPECT_THAT(
      fuzz({"--since", "HEAD", "--build", "$CC $CFLAGS $LIB_FUZZING_ENGINE */*.c -o $OUT/a"}),
      Exits(0, HasSubstr("an end without a report, there before this change")));
}

TEST_F(AnyProject, SarifReplacesNoInputAndNoOtherReport) {
  write("mine", "my text");
  for (const char* flag : {"--solution", "--dict", "--markdown"}) {
    EXPECT_THAT(fuzz({flag, "mine", "--sarif", "./mine"}),
                Exits(2, HasSubstr("already reads or writes that file")));
  }
  EXPECT_EQ(read("mine"), "my text");
}

TEST_F(AnyProject, ACMakeTargetHasCoverageOfAChange) {
  write("CMakeLists.txt", R"(cmake_minimum_required(VERSION 3.22)
project(p C)
option(P_FUZZ "" OFF)
add_library(library src/library.c)
if(P_FUZZ)
  add_executable(reader fuzz/harness.c)
  target_link_libraries(reader library -fsanitize=fuzzer)
endif())");
  commit("");
  ASSERT_THAT(friends4({"fuzz", "init"}), Exits(0, HasSubstr("Found reader")));
  write_library("if (first == 'x') {\nkept = 0;\n}");
  EXPECT_THAT(friends4({"fuzz", "coverage", "--since", "HEAD"}),
              Exits(1, HasSubstr("src/library.c:8")));
  write(".fuzz/corpus/reader/x", "x");
  EXPECT_THAT(friends4({"fuzz", "coverage", "--since", "HEAD"}), Exits(0, HasSubstr("reaches: 0")));
  EXPECT_THAT(friends4({"fuzz", "coverage"}),
              Exits(0, ContainsRegex("src/library.c [^\n]*\nin all")));
}

TEST_F(AnyProject, ABuildWithoutInstrumentationIsRefused) {
  commit("");
  EXPECT_THAT(fuzz({"--build",
                    "$CC -fsanitize=address -Ifuzzer -c src/library.c && $CC $CFLAGS "
                    "$LIB_FUZZING_ENGINE library.o "
                    "fuzz/harness.c -o $OUT/a"}),
              Exits(2, HasSubstr("has library.c without instrumentation")));
  EXPECT_THAT(fuzz({"--build", "$CC $LIB_FUZZING_ENGINE */*.c -o $OUT/a"}),
              Exits(2, HasSubstr("has no sanitizer")));
  EXPECT_THAT(fuzz({"--build", "true"}), Exits(2, HasSubstr("no libFuzzer executable in $OUT")));
}

TEST_F(AnyProject, TheFilesBesideATargetAreRead) {
  prebuild(overflow + "if (first == 'l') { kept = malloc(9); kept = 0; }");
  write("bin/reader.options", "[libfuzzer]\r\nmax_len = 7\r\n[asan]\r\ndetect_leaks = 0\r\n");
  write("o", "o");
  write("l", "l");
  in_shell("cmake -E tar cf bin/reader_seed_corpus.zip --format=zip o l");
  EXPECT_THAT(fuzz({"--keep-going"}), Exits(1, HasSubstr("found 1 fault.")));
  EXPECT_THAT(friends4({"fuzz", "--prebuilt", "bin", "replay", "o", "--junit", "xml"}),
              Exits(1, HasSubstr("FAILED")));
  EXPECT_THAT(read("xml"), HasSubstr("heap-buffer-overflow"));
}

TEST_F(AnyProject, TwoFaultsUnderUsrSrcAreTwoFindings) {
  prebuild(overflow + "if (first == 'p') large = text[size + 1];",
           "-fdebug-prefix-map=" + folder.path().string() + "=/usr/src/app");
  for (const char* input : {"o", "p"}) write(".fuzz/corpus/reader/" + std::string(input), input);
  EXPECT_THAT(fuzz({"--keep-going"}),
              Exits(1, AllOf(HasSubstr("in library.c:7"), HasSubstr("in library.c:8"))));
  EXPECT_TRUE(fs::exists(folder / ".fuzz/corpus/reader/o"));
}

TEST_F(AnyProject, ATargetThatWasNeverFuzzedHasNotPassed) {
  prebuild("if (first == 's') sleep(5);");
  for (int seed = 0; seed < 100; ++seed) write("seeds/" + std::to_string(seed), "s");
  EXPECT_THAT(friends4({"fuzz", "--prebuilt", "bin", "--seeds", "seeds", "--seconds", "0.5"}),
              Exits(2, HasSubstr("nothing new was tried")));
}

TEST_F(AnyProject, ACorpusThatIsTooSlowIsSampledAndKeptInRealTime) {
  prebuild("if (size == 300) usleep(100000);");
  for (int number = 100; number < 140; ++number)
    write(".fuzz/corpus/reader/" + std::to_string(number), std::string(300, 'a'));
  EXPECT_THAT(friends4({"fuzz", "--prebuilt", "bin", "--seconds", "3", "--json", "out"}),
              Exits(0, HasSubstr("only a part of the corpus")));
  EXPECT_GE(support::Json::parse(read("out"))["targets"][0]["inputs"], 35);
  EXPECT_GE(std::distance(fs::directory_iterator(folder / ".fuzz/corpus/reader"), {}), 35);
}

TEST_F(AnyProject, AHangInTheCorpusIsNotSampledAwayInRealTime) {
  prebuild("if (size == 300) for (;;) pause();");
  write(".fuzz/corpus/reader/hangs", std::string(300, 'a'));
  EXPECT_THAT(friends4({"fuzz", "--prebuilt", "bin", "--seconds", "8"}),
              Exits(1, HasSubstr("timeout in library.c")));
}

TEST_F(AnyProject, ATargetMayLogAnyAmountAndALargeFileLiftsNoLimit) {
  prebuild(
      R"(fprintf(stderr, "ERROR: %40000d\n", 1); if (size > 4096 && size != 700000) abort();)");
  write(".fuzz/corpus/reader/large", std::string(700'000, 'a'));
  EXPECT_THAT(fuzz({}, "2000"), Exits(0, ContainsRegex("reader +2000 .* ok")));
}

TEST_F(AnyProject, AKillNamesMemoryAndAPauseIsNoTimeout) {
  prebuild(R"(if (first == 'k') raise(SIGKILL);
if (first == 'p' && access("paused", F_OK) != 0) { fclose(fopen("paused", "w")); for (;;) pause(); })");
  write("pause/p", "p");
  EXPECT_THAT(friends4({"fuzz", "--prebuilt", "bin", "--seeds", "pause", "--jobs", "1", "--",
                        "-runs=0", "-timeout=1"}),
              Exits(0, HasSubstr("may have been paused")));
  write("kill/k", "k");
  EXPECT_THAT(fuzz({"--seeds", "kill"}), Exits(1, HasSubstr("for want of memory")));
}

TEST_F(AnyProject, ACancelledRunReportsWhatItFoundAndAMergeRunsBesideIt) {
  prebuild(overflow + "usleep(1000);");
  write("seeds/o", "o");
  write("more/a", "a");
  EXPECT_THAT(
      in_shell(R"("$0" fuzz --prebuilt bin --seeds seeds --seconds 600 --keep-going --junit xml &
until [ -e .fuzz/findings/*.txt ]; do sleep 0.1; done
"$0" fuzz merge --prebuilt bin more && kill $!; wait $!)"),
      Exits(143, AllOf(HasSubstr("inputs pruned"), HasSubstr("it was interrupted"))));
  EXPECT_THAT(read("xml"), HasSubstr("heap-buffer-overflow"));
}

TEST_F(AnyProject, ARepositoryWithinAnotherProjectDoesNotTakeItsSettings) {
  prebuild("");
  write("friends4.json", R"({"fuzz": {"prebuilt": "bin"}})");
  git({"init", "--quiet", "clone"});
  EXPECT_THAT(in_shell(R"(cd clone && "$0" fuzz -- -runs=0)"),
              Exits(2, HasSubstr("nothing says what to fuzz here")));
  EXPECT_THAT(in_shell(R"(cd src && "$0" fuzz -- -runs=10)"), Exits(0, HasSubstr("reader")));
}

TEST_F(AnyProject, TheAttributesOfAThreadThatIsStartingAreNoLeak) {
  // ASan makes this call in each new thread, before it lets LeakSanitizer see that thread's stack.
  prebuild(R"(int pthread_getattr_np(pthread_t, pthread_attr_t *); pthread_t pthread_self(void);
              pthread_attr_t attributes; pthread_getattr_np(pthread_self(), &attributes);)");
  EXPECT_THAT(fuzz({}, "10"), Exits(0, HasSubstr("reader")));
}

TEST_F(AnyProject, AnInputThatCannotBeSavedIsShown) {
  prebuild(overflow);
  write("seeds/o", "over");
  write(".fuzz/findings", "No folder can be made here.");
  EXPECT_THAT(fuzz({"--seeds", "seeds"}),
              Exits(1, AllOf(HasSubstr("\"over\""), HasSubstr("could not be saved"))));
}

}  // namespace
}  // namespace friends4::fuzz
