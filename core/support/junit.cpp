#include "junit.hpp"

#include <fmt/core.h>

#include <sstream>

#include "json_file.hpp"
#include "quoting.hpp"

namespace friends4::support {
namespace {

// A fuzzer's report may hold any bytes, and XML takes only UTF-8.
std::string xml_line(const std::string& line) {
  const std::string quoted = Json(line).dump(-1, ' ', false, Json::error_handler_t::replace);
  return markup_text(Json::parse(quoted).get<std::string>());
}

std::string failure_element(const std::string& failure) {
  std::string text;
  std::istringstream lines(failure);
  for (std::string line; std::getline(lines, line);) text += xml_line(line) + '\n';
  return fmt::format(R"(<failure message="{}">{}</failure>)", text.substr(0, text.find('\n')),
                     text);
}

}  // namespace

void write_junit(const std::filesystem::path& path, std::string_view suite,
                 const std::vector<TestCase>& cases) {
  if (path.empty()) return;
  std::string elements;
  int failures = 0;
  for (const TestCase& each : cases) {
    failures += each.failure.empty() ? 0 : 1;
    elements +=
        fmt::format("<testcase classname=\"{}\" name=\"{}\">{}</testcase>\n", suite,
                    xml_line(each.name), each.failure.empty() ? "" : failure_element(each.failure));
  }
  write_file(path, fmt::format(R"(<?xml version="1.0" encoding="UTF-8"?>
<testsuites>
<testsuite name="{}" tests="{}" failures="{}">
{}</testsuite>
</testsuites>
)",
                               suite, cases.size(), failures, elements));
}

}  // namespace friends4::support
