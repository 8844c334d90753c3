#include "findings.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/support/files.hpp"
#include "core/support/terminal.hpp"
#include "fuzz/engine/libfuzzer_log.hpp"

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

std::filesystem::path first_free(const std::filesystem::path& file) {
  int number = 1;
  while (std::filesystem::exists(numbered(file, number))) ++number;
  return numbered(file, number);
}

std::string cause_or_unknown(std::string_view log) {
  const std::string cause = read_cause(log);
  return cause.empty() ? "an end without a report" : cause;
}

}  // namespace

support::Document Finding::document() const {
  support::Document document;
  document.heading(fmt::format("Finding: {}{}{}", cause,
                               times > 1 ? fmt::format(", met {} times", times) : "",
                               known ? ", known from an earlier run" : ""));
  document.quote(report);
  return document;
}

Findings::Findings(std::filesystem::path folder, std::span<const Fuzzer> fuzzers)
    : folder_(std::move(folder)) {
  const auto solve = std::ranges::find(fuzzers, "solve", &Fuzzer::name);
  if (solve != fuzzers.end()) solve_ = &*solve;
}

const Finding& Findings::add(const Fuzzer& fuzzer, const std::filesystem::path& input,
                             std::string_view log) {
  // Two faults at once may have one cause too, and then only one has a reproducer.
  const std::string bytes = support::read_file(input);
  const std::filesystem::path failed = folder_.parent_path() / "failed";
  std::filesystem::create_directory(failed);
  support::write_file(
      failed / fmt::format("{}-{:016x}", fuzzer.name, std::hash<std::string>()(bytes)), bytes);

  const std::string cause = cause_or_unknown(log);
  if (has(cause)) return add(Finding{cause, fuzzer.name});  // Only counts it again.
  // `solve` judges first, or a kernel's fault would count once in each target that takes boards.
  std::vector<const Fuzzer*> judges{&fuzzer};
  if (fuzzer.takes_boards && solve_ != nullptr && solve_->name != fuzzer.name)
    judges.insert(judges.begin(), solve_);
  for (const Fuzzer* judge : judges) {
    const support::Exit alone = judge->replay(input);
    if (!alone.succeeded()) return add_confirmed(*judge, input, alone.err);
  }
  const std::filesystem::path file = first_free(folder_ / file_name(fuzzer, cause));
  support::write_file(file, bytes);
  return add({cause, fuzzer.name, file,
              "This input passes when it runs alone, so earlier ones may be to blame.\n" +
                  describe_finding(fuzzer, file, log)});
}

const Finding& Findings::add_confirmed(const Fuzzer& fuzzer, const std::filesystem::path& input,
                                       std::string log) {
  Finding finding{cause_or_unknown(log), fuzzer.name};
  if (has(finding.cause)) return add(finding);
  const auto reproduces = [&] {
    const support::Exit again = fuzzer.replay(finding.reproducer);
    const bool alike = !again.succeeded() && cause_or_unknown(again.err) == finding.cause;
    if (alike) log = again.err;
    return alike;
  };
  for (int number = 1; !finding.known; ++number) {
    finding.reproducer = numbered(folder_ / file_name(fuzzer, finding.cause), number);
    if (!std::filesystem::exists(finding.reproducer)) break;
    finding.known = reproduces();
  }
  support::note(fmt::format("Found {}", std::filesystem::proximate(finding.reproducer).string()));
  if (!finding.known) {
    const std::string original = support::read_file(input);
    support::write_file(finding.reproducer, minimise(fuzzer, original, read_cause(log)));
    if (!reproduces()) support::write_file(finding.reproducer, original);
  }
  finding.report = describe_finding(fuzzer, finding.reproducer, log);
  support::write_file(finding.reproducer.string() + ".txt", finding.report);
  return add(finding);
}

const Finding& Findings::add(Finding finding) {
  const auto same = std::ranges::find(all_, finding.cause, &Finding::cause);
  if (same == all_.end()) return all_.emplace_back(std::move(finding));
  ++same->times;
  return *same;
}

bool Findings::has(const std::string& cause) const {
  return std::ranges::count(all_, cause, &Finding::cause) != 0;
}

}  // namespace friends4::fuzz
