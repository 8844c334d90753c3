#include <csignal>

#include "core/support/quoting.hpp"
#include "core/support/report/document.hpp"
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

Document document_of(const std::string& text) {
  Table table({"name", ">n"});
  table.add({text, "1"});
  table.add({"dull", "2"}, "same");
  Document document;
  document.origin = {{"host_name", text}};
  document.heading(text);
  document.add(table, markup("<svg>{}</svg>", text));
  document.item(text);
  document.quote(text);
  document.summarise("In sum " + text);
  document.headline("At last " + text + ".");
  return document;
}

TEST(Document, EndsWithItsConclusionInATerminalAndStartsWithItElsewhere) {
  EXPECT_EQ(document_of("x").text(),
            "x\nname  n\nx     1\ndull  2\n- x\n\nx\n\nIn sum x\nAt last x.\n");
  EXPECT_THAT(
      document_of("x").markdown(),
      AllOf(testing::StartsWith(
                "### At last x\n\nIn sum x\n\n#### x\n\n| name | n |\n|---|--:|\n| x | 1 |\n"),
            HasSubstr("<summary>1 same</summary>"), HasSubstr("- host name: x"),
            Not(HasSubstr("svg"))));
  EXPECT_THAT(document_of("x").html(),
              AllOf(HasSubstr("<h1>At last x</h1>\n<p>In sum x</p>"), HasSubstr("<svg>x</svg>")));
}

TEST(Document, KeepsTextAsTextInEveryPlace) {
  const Document document = document_of("<b>```\x1B");
  EXPECT_THAT(document.text(), AllOf(HasSubstr("<b>```?"), Not(HasSubstr("\x1B"))));
  EXPECT_THAT(document.html(), AllOf(HasSubstr("&#60;b&#62;"), Not(HasSubstr("<b>"))));
  std::string markdown = document.markdown();
  const std::string fenced = "\n````\n<b>```?\n````\n";
  ASSERT_THAT(markdown, HasSubstr(fenced));
  EXPECT_THAT(markdown.erase(markdown.find(fenced), fenced.size()), Not(HasSubstr("<b>")));
}

TEST(Files, AWriteThatFailsNamesTheFileAndCause) {
  EXPECT_THAT(
      [] { write_file("/dev/full", "text"); },
      testing::ThrowsMessage<std::runtime_error>(HasSubstr("/dev/full: cannot write: No space")));
  EXPECT_THROW(require_safe_outputs({"/no/such/folder/file"}), std::runtime_error);
}

TEST(Text, FromUsersStaysText) {
  EXPECT_EQ(markdown_text("a|b <i> *c*\n"), "a\\|b &lt;i&gt; \\*c\\*?");
  EXPECT_EQ(shell_word("it's $here"), "'it'\\''s $here'");
  EXPECT_EQ(printable("\x1B[2J"), "?[2J");
}

}  // namespace
}  // namespace friends4::support
