#include "outputs.hpp"

#include <fcntl.h>
#include <unistd.h>

#include "core/support/encoding.hpp"
#include "core/support/json_file.hpp"
#include "core/support/terminal.hpp"

namespace friends4::support {
namespace {

int real_stdout = -1;  // `claim` saves stdout here when it redirects other output to stderr.

void write_output(const std::string& path, const std::string& content) {
  if (path != "-") return write_file(path, content);
  flush_stdout();
  dup2(real_stdout, STDOUT_FILENO);  // Undo the redirection, so that this report goes to stdout.
  write_stdout(content);
}

std::string junit_xml(const std::string& suite, const std::vector<TestCase>& cases) {
  Markup elements;
  int failures = 0;
  for (const TestCase& each : cases) {
    Markup failure;
    if (!each.failure.empty()) {
      ++failures;
      failure = markup(R"(<failure message="{}">{}</failure>)",
                       each.failure.substr(0, each.failure.find('\n')), each.failure);
    }
    elements +=
        markup("<testcase classname=\"{}\" name=\"{}\">{}</testcase>\n", suite, each.name, failure);
  }
  constexpr const char* file = R"(<?xml version="1.0" encoding="UTF-8"?>
<testsuites>
<testsuite name="{}" tests="{}" failures="{}">
{}</testsuite>
</testsuites>
)";
  // A fuzzer's report may hold any bytes. Decoding replaces those that are not valid UTF-8.
  return decode_file(markup(file, suite, cases.size(), failures, elements).source);
}

}  // namespace

void write_json(const std::string& path, const Json& json) {
  if (path.empty()) return;
  const auto on_bad_utf8 = Json::error_handler_t::replace;
  write_output(path, json.dump(/*indent=*/1, ' ', /*ensure_ascii=*/false, on_bad_utf8) + '\n');
}

void Outputs::add_options(Verb verb, bool with_junit) {
  verb = verb.group("Reports");
  verb.option("--json", json, "Write the result to this file as JSON; '-' is stdout");
  verb.option("--markdown", markdown, "Write a summary, as for a pull request");
  verb.option("--html", html, "Write a page with charts");
  if (with_junit) verb.option("--junit", junit, "Write JUnit XML");
}

void Outputs::claim(const std::vector<std::string>& inputs) const {
  std::vector<std::string> files{json, markdown, html, junit, sarif};
  const std::size_t to_stdout = std::erase(files, "-");
  if (to_stdout > 1) throw std::invalid_argument("only one report can go to '-', which is stdout");
  require_safe_outputs(files, inputs);
  if (to_stdout == 0) return;
  real_stdout = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
  dup2(STDERR_FILENO, STDOUT_FILENO);
}

void Outputs::publish(const std::string& verb, const Document& document, const Json& data,
                      const std::vector<TestCase>& cases) const {
  write_stdout(document.text(use_colour()));
  Json file{{"format", "friends4 " + verb}, {"format_version", format_version}};
  file.update(data);
  write_json(json, file);
  if (!markdown.empty()) write_output(markdown, document.markdown());
  if (!html.empty()) write_output(html, document.html());
  if (!junit.empty()) write_output(junit, junit_xml("friends4." + verb, cases));
}

}  // namespace friends4::support
