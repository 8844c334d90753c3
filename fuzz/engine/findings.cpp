#include "findings.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/support/installation.hpp"
#include "core/support/mapped.hpp"
#include "core/support/quoting.hpp"
#include "core/support/terminal.hpp"
#include "corpus.hpp"

namespace friends4::fuzz {
namespace {

// Returns a name such as "solve-leak-in-grid.cpp-31". A `number` above 1 is appended.
std::string reproducer_name(const Finding& finding, int number) {
  std::string name = finding.target + '-';
  for (const char c : finding.cause.substr(0, 100)) {
    const bool plain = std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '.';
    if (plain || !name.ends_with('-')) name += plain ? c : '-';
  }
  name.erase(name.find_last_not_of('-') + 1);
  return number == 1 ? name : fmt::format("{}-{}", name, number);
}

// Gives the finding a reproducer and its report. An earlier run's reproducer serves if it still
// fails with this cause. Otherwise the input is saved under the next free number, and minimised.
void save_reproducer(Finding& finding, const Workspace& workspace, const Fuzzer& fuzzer,
                     const std::string& input, Failure failure, bool fails_alone) {
  fs::path& file = finding.reproducer;
  const auto reproduces = [&] {
    const std::optional<Failure> again = fuzzer.replay(file);
    if (!again || again->cause != finding.cause) return false;
    failure = *again;
    return true;
  };
  for (int number = 1; !finding.known; ++number) {
    file = workspace.folder("findings") / reproducer_name(finding, number);
    if (!exists(file)) break;
    finding.known = fails_alone && reproduces();
  }
  if (!finding.known) support::write_file(file, input);
  support::note(fmt::format("Found {}", proximate(file).string()));
  if (!finding.known && fails_alone) {
    support::write_file(file, minimise(fuzzer, input, failure.cause));
    if (!reproduces()) support::write_file(file, input);
  }
  finding.report =
      fails_alone ? "" : "This input passes when it runs alone, so earlier ones may be to blame.\n";
  finding.report += describe_failure(fuzzer, support::read_file(file), failure);
  if (finding.report.find("\nReplay") == std::string::npos)
    finding.report +=
        fmt::format("\nReplay: {} fuzz replay {}{}\n", support::launcher(),
                    support::shell_word(proximate(file).string()), workspace.as_typed);
  support::write_file(file.string() + ".txt", finding.report);
}

}  // namespace

support::Document Finding::document() const {
  std::string heading = "Finding: " + cause;
  if (is_new) heading += *is_new ? ", new in this change" : ", there before this change";
  if (times > 1) heading += fmt::format(", met {} times", times);
  if (known) heading += ", known from an earlier run";
  support::Document document;
  document.heading(heading);
  document.quote(report);
  return document;
}

Finding& Findings::count(const Finding& finding) {
  Finding& same = find_or_add(all_, finding, &Finding::cause);
  ++same.times;
  return same;
}

Files Findings::reproducers_of(const Fuzzer& fuzzer) const {
  return filtered(files_in(workspace_.state() / "findings"), [&](const fs::path& file) {
    return file.filename().string().starts_with(fuzzer.name + '-') && file.extension() != ".txt";
  });
}

const Finding& Findings::add(const Fuzzer& fuzzer, const fs::path& file, Failure failure) {
  const std::string input = support::read_file(file);
  // Every input is kept, because two faults may share one cause, and so one reproducer.
  std::error_code full_disk;
  const fs::path copy = workspace_.folder("failed") /
                        fmt::format("{}-{:016x}", fuzzer.name, std::hash<std::string>()(input));
  if (!exists(copy) && !copy_file(file, copy, full_disk)) remove(copy);

  // A new cause is confirmed in a process of its own, which also gives a fuller stack.
  const support::SetInterruptAside so_that_it_is_not_lost;
  const bool is_met = std::ranges::count(all_, failure.cause, &Finding::cause) > 0;
  const Fuzzer* judge = &fuzzer;
  std::optional<Failure> alone;
  for (const Fuzzer* each : {find_fuzzer(fuzzers_, fuzzer.first_judge), &fuzzer}) {
    if (each == nullptr || is_met || alone) continue;
    alone = each->replay(file);
    if (alone) std::tie(judge, failure) = std::pair(each, *alone);
  }
  Finding& finding = count({failure.cause, judge->name, ""});
  if (finding.times > 1) return finding;

  finding.report = describe_failure(*judge, input, failure);
  const std::string within = fs::path(failure.place.file).lexically_relative(judge->sources);
  if (!within.starts_with("..")) finding.place = {within, failure.place.line};
  try {
    save_reproducer(finding, workspace_, *judge, input, failure, alone.has_value());
  } catch (const std::runtime_error& error) {
    if (!exists(finding.reproducer)) finding.reproducer.clear();
    finding.report += fmt::format("\nIt could not be saved: {}\n", error.what());
  } catch (const support::Interrupted&) {
    finding.report += "\nThe run was interrupted before this input was minimised.\n";
  }
  return finding;
}

}  // namespace friends4::fuzz
