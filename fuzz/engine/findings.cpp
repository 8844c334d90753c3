#include "findings.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/support/files.hpp"
#include "core/support/installation.hpp"
#include "core/support/quoting.hpp"
#include "core/support/terminal.hpp"

namespace friends4::fuzz {
namespace {

// Such as "solve-leak-in-grid.cpp-31".
std::string file_name(const Fuzzer& fuzzer, std::string_view cause) {
  std::string name = fuzzer.name + '-';
  for (const char c : cause.substr(0, 100)) {
    const bool plain = std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '.';
    if (plain || !name.ends_with('-')) name += plain ? c : '-';
  }
  return name.substr(0, name.find_last_not_of('-') + 1);
}

// Faults that came one after another may have one cause. The second gets "-2".
std::filesystem::path numbered(const std::filesystem::path& file, int number) {
  return number == 1 ? file : std::filesystem::path(fmt::format("{}-{}", file.string(), number));
}

std::string cause_or_unknown(std::string_view log) {
  const std::string cause = read_cause(log);
  return cause.empty() ? "an end without a report" : cause;
}

}  // namespace

support::Document Finding::document() const {
  support::Document document;
  document.heading(fmt::format("Finding: {}{}{}{}", cause,
                               !is_new   ? ""
                               : *is_new ? ", new in this change"
                                         : ", there before this change",
                               times > 1 ? fmt::format(", met {} times", times) : "",
                               known ? ", known from an earlier run" : ""));
  document.quote(report);
  return document;
}

const Finding& Findings::add(const Fuzzer& fuzzer, const std::filesystem::path& file,
                             std::string log) {
  const std::string input = support::read_file(file);
  // Two faults at once may have one cause, and then only one has a reproducer.
  std::error_code full_disk;
  const std::filesystem::path as_it_came =
      workspace_.folder("failed") /
      fmt::format("{}-{:016x}", fuzzer.name, std::hash<std::string>()(input));
  if (!exists(as_it_came) && !copy_file(file, as_it_came, full_disk)) remove(as_it_came);

  const Fuzzer* judge = &fuzzer;
  bool repeats = false;
  const support::SetInterruptAside so_that_it_is_not_lost;
  for (const Fuzzer* each : {find_fuzzer(fuzzers_, fuzzer.first_judge), &fuzzer}) {
    if (each == nullptr || repeats || has(cause_or_unknown(log))) continue;
    const support::Exit alone = each->replay(file);
    repeats = !alone.succeeded();
    if (repeats) std::tie(judge, log) = std::pair(each, alone.err);
  }
  const std::string cause = cause_or_unknown(log);
  if (has(cause)) return add(Finding{cause, judge->name});  // Only counts it again.

  Finding& finding = all_.emplace_back(Finding{cause, judge->name});
  finding.report = describe_failure(*judge, input, log);
  finding.place = read_place(log);
  const std::string within =
      std::filesystem::path(finding.place.file).lexically_relative(judge->sources);
  finding.place.file = within.starts_with("..") ? "" : within;
  try {
    save_reproducer(finding, *judge, input, log, repeats);
  } catch (const std::runtime_error& error) {
    if (!exists(finding.reproducer)) finding.reproducer.clear();
    finding.report += fmt::format("\nIt could not be saved: {}\n", error.what());
  } catch (const support::Interrupted&) {
    finding.report += "\nThe run was interrupted before this input was minimised.\n";
  }
  return finding;
}

void Findings::save_reproducer(Finding& finding, const Fuzzer& fuzzer, const std::string& input,
                               std::string log, bool repeats) const {
  std::filesystem::path& file = finding.reproducer;
  const auto reproduces = [&] {
    const support::Exit again = fuzzer.replay(file);
    const bool alike = !again.succeeded() && cause_or_unknown(again.err) == finding.cause;
    if (alike) log = again.err;
    return alike;
  };
  for (int number = 1; !finding.known; ++number) {
    file = numbered(workspace_.folder("findings") / file_name(fuzzer, finding.cause), number);
    if (!exists(file)) break;
    finding.known = repeats && reproduces();
  }
  if (!finding.known) support::write_file(file, input);
  support::note(fmt::format("Found {}", proximate(file).string()));
  if (!finding.known && repeats) {
    support::write_file(file, minimise(fuzzer, input, read_cause(log)));
    if (!reproduces()) support::write_file(file, input);
  }
  finding.report =
      repeats ? "" : "This input passes when it runs alone, so earlier ones may be to blame.\n";
  finding.report += describe_failure(fuzzer, support::read_file(file), log);
  if (finding.report.find("\nReplay") == std::string::npos)
    finding.report +=
        fmt::format("\nReplay: {} fuzz replay {}{}\n", support::launcher(),
                    support::shell_word(proximate(file).string()), workspace_.as_typed);
  support::write_file(file.string() + ".txt", finding.report);
}

const Finding& Findings::add(Finding finding) {
  const auto same = std::ranges::find(all_, finding.cause, &Finding::cause);
  if (same == all_.end()) return all_.emplace_back(std::move(finding));
  ++same->times;
  return *same;
}

Files Findings::reproducers_of(const Fuzzer& fuzzer) const {
  Files files = files_in(workspace_.state / "findings");
  std::erase_if(files, [&](const std::filesystem::path& file) {
    return !file.filename().string().starts_with(fuzzer.name + '-') || file.extension() == ".txt";
  });
  return files;
}

bool Findings::has(const std::string& cause) const {
  return std::ranges::count(all_, cause, &Finding::cause) != 0;
}

}  // namespace friends4::fuzz
