// A side is what a clean checkout and the project's own build give, and it leaves nothing behind.
#include "core/project/build.hpp"
#include "core/support/quoting.hpp"
#include "vendored.hpp"

namespace friends4::bench {
namespace {

class CleanBuild : public Vendored {
 protected:
  void SetUp() override {
    create(plain);
    commit("100");
    project.repository = fs::canonical(folder.path());
  }

  /// What the command writes to the file `result`, as the build of a revision.
  std::string result_of(const std::string& revision, const std::string& command) {
    project.build = command;
    project.executables = {"result"};
    const Checkout checkout(project, revision);
    return support::read_file(
        build(project, checkout, {{"CCACHE_DIR", outside / "ccache"}}).programs.at(0));
  }

  Project project;
  support::ScratchFolder outside;
};

TEST_F(CleanBuild, NothingThatOneRevisionGeneratesServesAnother) {
  create(R"(if(NOT EXISTS ${CMAKE_BINARY_DIR}/made.h)
  file(COPY_FILE data ${CMAKE_BINARY_DIR}/made.h)
endif()
include_directories(${CMAKE_BINARY_DIR})
)" + plain);
  for (const char* cost : {"100", "200"}) {
    write("data", cost);
    commit("\n#include \"made.h\"\n");
  }
  EXPECT_THAT(bench({"compare", "HEAD~", "HEAD"}), doubled_by_a_worker);
}

TEST_F(CleanBuild, TheCacheSeesAnOutsideHeaderAndWhatAModuleExports) {
  write("shows.cpp", "#include <outside.h>\nint main() { __builtin_puts(TEXT); }");
  write("exports.cpp",
        "module;\n#include <outside.h>\nexport module m;\nexport inline char letter() { return "
        "*TEXT; }");
  write("imports.cpp", "import m;\nint main() { __builtin_putchar(letter()); }");
  const std::string compile = "g++ -std=c++20 -I" + outside.path().string();
  for (const std::string text : {"a", "b"}) {
    support::write_file(outside / "outside.h", "#define TEXT \"" + text + "\"");
    EXPECT_EQ(result_of(".", compile + " -c shows.cpp && g++ shows.o && ./a.out >result"),
              text + "\n");
    EXPECT_EQ(result_of(".", compile + " -fmodules-ts -c exports.cpp imports.cpp && g++ imports.o "
                                       "exports.o && ./a.out >result"),
              text);
  }
}

TEST_F(CleanBuild, ACacheThatCannotBeWrittenIsNotUsed) {
  support::write_file(outside / "ccache", "No folder can be made here.");
  EXPECT_EQ(result_of("HEAD", "c++ -c cost.cpp && echo built >result"), "built\n");
}

TEST_F(CleanBuild, OnlyLineTablesAndSectionsAreAddedToTheFlags) {
  EXPECT_THAT(result_of("HEAD", "c++ -O2 -frecord-gcc-switches -S cost.cpp -o result"),
              AllOf(HasSubstr("-ffunction-sections"), Not(HasSubstr("-falign"))));
}

TEST_F(CleanBuild, TheWorkingTreeHasTheEditsInASubmodule) {
  git({"init", "--quiet", "part"});
  write("part/file", "committed");
  git({"-C", "part", "add", "file"});
  git({"-C", "part", "commit", "--quiet", "--message", "first"});
  commit("100");
  write("part/file", "edited");
  EXPECT_EQ(result_of("HEAD", "cp part/file result"), "committed");
  EXPECT_EQ(result_of(".", "cp part/file result"), "edited");
}

TEST_F(CleanBuild, NothingIsWrittenThroughALinkThatLeavesTheTree) {
  fs::create_directory(outside / "data");
  support::write_file(outside / "data/file", "precious");
  fs::create_symlink(outside / "data", folder / "tracked");
  fs::create_symlink(project.repository / "cost.cpp", folder / "absolute");
  commit("100");
  for (const char* name : {"untracked", "lib"}) fs::create_symlink(outside / "data", folder / name);
  project.keep = {"lib"};
  for (const char* revision : {"HEAD", "."}) {
    EXPECT_EQ(result_of(revision, "cat tracked/file lib/file >result; rm -f */file; : >absolute"),
              "preciousprecious");
  }
  EXPECT_EQ(support::read_file(outside / "data/file"), "precious");
  EXPECT_NE(read("cost.cpp"), "");
}

TEST_F(CleanBuild, KeptFilesArriveAsTheyAreInAPrivateFolder) {
  write(".gitattributes", "* text=auto");
  commit("100");
  write("lib/request", "GET\r\n");
  git({"init", "--quiet", "lib/clone"});
  write("lib/clone/made/file", "built");
  project.keep = {"lib/request", "lib/clone/made"};
  EXPECT_EQ(result_of("HEAD", "(cat lib/request lib/clone/made/file; stat -c %a ..) >result"),
            "GET\r\nbuilt700\n");
}

TEST_F(CleanBuild, ItTakesASplitIndexAndSettingsThatOnlyTheUsersFolderHas) {
  git({"update-index", "--split-index"});
  write("lib/settings", "[filter \"loud\"]\nsmudge = tr a-z A-Z\n");
  git({"config", "includeIf.gitdir:" + project.repository.string() + "/.path",
       folder / "lib/settings"});
  write(".gitattributes", "word filter=loud");
  write("word", "quiet");
  commit("100");
  EXPECT_EQ(result_of("HEAD", "cp word result"), "QUIET");
}

TEST_F(CleanBuild, ItsFolderGoesAfterAKill) {
  const std::string script = R"(mkdir "$1/tmp"
TMPDIR=$1/tmp "$0" compare HEAD . --build "touch $1/began; sleep 60" --executable none &
until [ -e "$1/began" ]; do sleep 0.05; done
kill -9 $!
until rmdir "$1/tmp"; do sleep 0.05; done)";
  const fs::path program = support::program_folder() / "friends4-regress";
  EXPECT_TRUE(support::run({{"sh", "-c", script, program, outside.path()}, {}, folder.path()},
                           support::Seconds(30))
                  .succeeded());
}

TEST_F(CleanBuild, ANameThatIsAFileAndARevisionIsRefused) {
  git({"branch", "speed"});
  write("speed", "");
  EXPECT_THAT(bench({"compare", "speed", "."}), Exits(2, HasSubstr("Write ./speed for the file")));
}

TEST_F(CleanBuild, AnErrorOfGitsIsPassedOn) {
  EXPECT_THAT(bench({"compare", "HEAD", "."}, {{"GIT_TEST_ASSUME_DIFFERENT_OWNER", "1"},
                                               {"GIT_CONFIG_GLOBAL", "/dev/null"},
                                               {"GIT_CONFIG_NOSYSTEM", "1"}}),
              Exits(2, HasSubstr("dubious ownership")));
}

TEST_F(CleanBuild, AChangeCannotLoosenItsOwnGate) {
  write("friends4.json",
        R"({"target": "speed", "layouts": 4, "threshold": 500, "filter": "none"})");
  commit("200");
  std::vector<std::string> command{"compare", "HEAD~", "HEAD", "--no-looser-than", "HEAD~"};
  EXPECT_THAT(bench(command), doubled_by_a_worker);
  command.emplace_back("--threshold-for=first=200");
  EXPECT_THAT(bench(command), Exits(0, HasSubstr("first")));
}

TEST(Reports, NameAVariableAndNotItsValue) {
  EXPECT_EQ(support::redacted_word("--env", "pin=1"), "pin=...");
  EXPECT_EQ(support::redacted_word("", "--env=pin=1"), "--env pin=...");
  EXPECT_EQ(support::redacted_word("", "-DCMAKE_CXX_FLAGS=-O3 -DKEY=hunter2 -DFAST=ON"),
            "'-DCMAKE_CXX_FLAGS=-O3 -DKEY=... -DFAST=ON'");
  EXPECT_EQ(support::redacted_word("--build", "TOKEN=\"two words\" make"), "'TOKEN=\"...\" make'");
}

}  // namespace
}  // namespace friends4::bench
