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
    const bool is_kept = std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '.';
    if (is_kept || !name.ends_with('-')) name += is_kept ? c : '-';  // A run of others is one '-'.
  }
  name.erase(name.find_last_not_of('-') + 1);
  return number == 1 ? name : fmt::format("{}-{}", name, number);
}

// Sets the finding's reproducer and report. An earlier run's reproducer is reused if it still fails
// with this cause. Otherwise the input is saved under the next free number, and minimised.
void save_reproducer(Finding& finding, const Workspace& workspace, const Fuzzer& fuzzer,
                     const std::string& input, Failure failure, bool fails_alone) {
  fs::path& file = finding.reproducer;
  const auto file_reproduces = [&] {  // If it does, `failure` becomes that of `file`.
    const std::optional<Failure> again = fuzzer.replay(file);
    if (!again || again->cause != finding.cause) return false;
    failure = *again;
    return true;
  };
  for (int number = 1; !finding.known; ++number) {
    file = workspace.make_folder("findings") / reproducer_name(finding, number);
    if (!exists(file)) break;
    finding.known = fails_alone && file_reproduces();
  }
  if (!finding.known) support::write_file(file, input);  // In case minimising is interrupted.
  support::note(fmt::format("Found {}", proximate(file).string()));
  if (!finding.known && fails_alone) {
    support::write_file(file, minimise(fuzzer, input, failure.cause));
    if (!file_reproduces()) support::write_file(file, input);
  }
  finding.report =
      fails_alone ? "" : "This input passes when it runs alone, so earlier ones may be to blame.\n";
  finding.report += describe_failure(fuzzer, support::read_file(file), failure);
  if (finding.report.find("\nReplay") == std::string::npos)  // A plug-in may give its own.
    finding.report +=
        fmt::format("\nReplay: {} fuzz replay {}{}\n", support::launcher(),
                    support::shell_word(proximate(file).string()), workspace.target_flags);
  support::write_file(file.string() + ".txt", finding.report);
}

}  // namespace

support::Document Finding::document() const {
  std::string heading = "Finding: " + cause;
  if (is_new) heading += *is_new ? ", new in this change" : ", there before this change";
  if (times > 1) heading += fmt::format(", met {} times", times);
  if (known) heading += ", also found by an earlier run";
  support::Document document;
  document.heading(heading);
  document.quote(report);
  return document;
}

Finding& Findings::add_or_count(const Finding& finding) {
  Finding& same = find_or_add(all_, finding, &Finding::cause);
  ++same.times;
  return same;
}

Files Findings::saved_reproducers(const Fuzzer& fuzzer) const {
  return filtered(files_in(workspace_.state_folder() / "findings"), [&](const fs::path& file) {
    return file.filename().string().starts_with(fuzzer.name + '-') && file.extension() != ".txt";
  });
}

const Finding& Findings::add_failure(const Fuzzer& fuzzer, const fs::path& file, Failure failure) {
  const std::string input = support::read_file(file);
  // Every input is kept in failed/, since two faults with the same cause get only one reproducer.
  const fs::path copy = workspace_.make_folder("failed") /
                        fmt::format("{}-{:016x}", fuzzer.name, std::hash<std::string>()(input));
  std::error_code ignored;  // A full disk must not lose the finding.
  if (!exists(copy) && !copy_file(file, copy, ignored)) remove(copy);

  // A new cause is confirmed in a new process, which also gives a fuller stack.
  const support::HidePendingInterrupt so_that_the_finding_is_saved;
  const Fuzzer* blamed = &fuzzer;
  std::optional<Failure> replayed;
  if (std::ranges::count(all_, failure.cause, &Finding::cause) == 0) {
    const Fuzzer* const preferred = find_fuzzer(fuzzers_, fuzzer.target_blamed_first);
    if (preferred != nullptr) replayed = preferred->replay(file);
    if (replayed) blamed = preferred;
    if (!replayed) replayed = fuzzer.replay(file);
    if (replayed) failure = *replayed;
  }
  Finding& finding = add_or_count({.cause = failure.cause, .target = blamed->name, .report = ""});
  if (finding.times > 1) return finding;

  finding.report = describe_failure(*blamed, input, failure);  // In case saving fails.
  const std::string in_tree = fs::path(failure.place.file).lexically_relative(blamed->source_root);
  if (!in_tree.starts_with("..")) finding.place = {in_tree, failure.place.line};
  try {
    save_reproducer(finding, workspace_, *blamed, input, failure, replayed.has_value());
  } catch (const std::runtime_error& error) {
    if (!exists(finding.reproducer)) finding.reproducer.clear();
    finding.report += fmt::format("\nIt could not be saved: {}\n", error.what());
  } catch (const support::Interrupted&) {
    finding.report += "\nThe run was interrupted before this input was minimised.\n";
  }
  return finding;
}

}  // namespace friends4::fuzz
