#include <csignal>

#include "core/support/quoting.hpp"
#include "core/support/table.hpp"
#include "program_test.hpp"

namespace friends4::support {
namespace {

TEST(Process, PassesArgumentsAsTheyAre) {
  EXPECT_EQ(output_of({{"printf", "%s", "a b; $(c) '*'"}}), "a b; $(c) '*'");
}

TEST(Process, TellsHowAChildEnded) {
  EXPECT_EQ(run({{"sh", "-c", "exit 3"}}).describe(), "exited with status 3");
  EXPECT_THAT(run({{"sh", "-c", "kill -SEGV $$"}}).describe(), HasSubstr("signal 11"));
  EXPECT_EQ(run({{"sleep", "1000"}}, Seconds(0)).cause, Exit::Cause::timed_out);
  EXPECT_EQ(run({{"yes"}}).cause, Exit::Cause::flooded);
  EXPECT_THROW(run({{"no-such-program"}}), std::runtime_error);
}

TEST(Process, LeavesNoDescendantEvenInAnotherSession) {
  Process parent(Command{{"sh", "-c", "setsid sh -c 'echo $$ >&4; exec sleep 1000' & wait"}});
  const pid_t escaped = std::stoi(parent.receive(tool_timeout).value());
  ASSERT_EQ(kill(escaped, 0), 0);
  parent.finish(Seconds(0));
  EXPECT_EQ(kill(escaped, 0), -1);
}

TEST(Process, CountsTheMemoryOfADescendantInAnotherSession) {
  const Command hoarder{.arguments = {"sh", "-c", "(setsid tail /dev/zero &); sleep 1000"},
                        .memory_limit = std::size_t{100} << 20};
  EXPECT_EQ(run(hoarder).cause, Exit::Cause::out_of_memory);
}

TEST(Table, GivesHangulTwoColumnsAndAnAccentNone) {
  Table table({"name", ">n"});
  table.add({"한글é", "10"});
  table.add({"e\u0301", "2"});
  EXPECT_EQ(table.text(), "name    n\n한글é  10\ne\u0301       2\n");
}

TEST(Files, AWriteThatFailsNamesTheFileAndCause) {
  EXPECT_THAT(
      [] { write_file("/dev/full", "text"); },
      testing::ThrowsMessage<std::runtime_error>(HasSubstr("/dev/full: cannot write: No space")));
  EXPECT_THROW(require_writable("/no/such/folder/file"), std::runtime_error);
}

TEST(Text, FromUsersStaysText) {
  EXPECT_EQ(markdown_text("a|b <i> *c*\n"), "a\\|b &lt;i&gt; \\*c\\*?");
  EXPECT_EQ(shell_word("it's $here"), "'it'\\''s $here'");
  EXPECT_EQ(printable("\x1B[2J"), "?[2J");
}

}  // namespace
}  // namespace friends4::support
