#include "command_line.hpp"

#include <fmt/format.h>
#include <unistd.h>
#include <CLI/CLI.hpp>

#include "ending.hpp"
#include "files.hpp"
#include "installation.hpp"
#include "mapped.hpp"
#include "process/process.hpp"
#include "quoting.hpp"
#include "report/table.hpp"
#include "terminal.hpp"

namespace friends4::support {
namespace {

class HelpWithVerbsUnderUsage : public CLI::Formatter {
 public:
  std::string make_usage(const CLI::App* app, std::string name) const override {
    return Formatter::make_usage(app, name) +
           Formatter::make_subcommands(app, CLI::AppFormatMode::Normal);
  }
  std::string make_subcommands(const CLI::App* /*app*/,
                               CLI::AppFormatMode /*mode*/) const override {
    return "";
  }
};

// CLI11 would read 010 as octal.
std::string without_leading_zeros(std::string number) {
  const auto is_digit = [](unsigned char c) { return std::isdigit(c) != 0; };
  while (number.size() > 1 && number[0] == '0' && is_digit(number[1])) number.erase(0, 1);
  return number;
}

[[noreturn]] void replace_process_with(std::vector<std::string> command) {
  execv(command[0].c_str(), null_terminated(command).data());
  throw std::system_error(errno, std::generic_category(), "cannot run " + command[0]);
}

// Makes it an error to give a verb a top-level option that it would silently ignore.
void forbid_unshared_options_with_verbs(CLI::App& app, const std::string& shared_heading) {
  for (CLI::App* verb : app.get_subcommands({})) {
    for (CLI::Option* option : app.get_options()) {
      if (option->get_group() != shared_heading) verb->excludes(option);
    }
  }
}

// In CLI11, `get_subcommands()` gives the verb that was typed, and `get_subcommands({})` all verbs.
void parse_arguments(CLI::App& app, int argc, char** argv) {
  try {
    app.parse(argc, argv);
  } catch (const CLI::RequiredError&) {
    // An option that takes a list may have swallowed the missing positional arguments, as in
    // `--metric time OLD NEW`. So parse again, allowing each option only one value at a time.
    for (CLI::App* verb : app.get_subcommands()) {
      for (CLI::Option* option : verb->get_options()) {
        if (!option->get_positional()) option->allow_extra_args(false);
      }
    }
    app.parse(argc, argv);
  }
}

std::string verb_names(CLI::App& app) {
  return list_in_words(mapped(app.get_subcommands({}), &CLI::App::get_name));
}

void explain_bad_usage(CLI::App& app, const std::exception& error,
                       const std::string& first_argument) {
  const std::vector<CLI::App*> chosen = app.get_subcommands();
  const std::string verbs = verb_names(app);
  const bool has_unknown_word = dynamic_cast<const CLI::ExtrasError*>(&error) != nullptr;
  if (has_unknown_word && chosen.empty() && !first_argument.starts_with('-') && !verbs.empty()) {
    note(fmt::format("friends4: no verb is called '{}'; the verbs are {}", first_argument, verbs));
  } else {
    note(fmt::format("friends4: {}", error.what()));
  }
  const std::string verb = chosen.empty() ? "" : chosen[0]->get_name() + " ";
  note(fmt::format("See '{} {}--help'.", app.get_name(), verb));
}

}  // namespace

Option Option::required() { return Option(*option_->required()); }
Option Option::show_default() { return Option(*option_->capture_default_str()); }
Option Option::one_value_at_a_time() { return Option(*option_->allow_extra_args(false)); }

Option Option::excludes(const std::string& other_option) {
  return Option(*option_->excludes(other_option));
}

Option Option::one_of(const std::vector<std::string>& choices) {
  return Option(*option_->check(CLI::IsMember(choices)));
}

Option Option::between(double low, double high) {
  const auto error_or_empty = [=](const std::string& text) -> std::string {
    char* end = nullptr;
    const double value = std::strtod(text.c_str(), &end);
    if (!text.empty() && *end == 0 && value >= low && value <= high) return "";
    return fmt::format("'{}' is not a number from {} to {}", text, low, high);
  };
  return Option(*option_->check(error_or_empty));
}

template <class Value>
Option Verb::option(const std::string& name, Value& value, const std::string& help) {
  CLI::Option& added = *app_->add_option(name, value, help)->group(heading_);
  if (added.get_type_name().ends_with("INT")) added.transform(without_leading_zeros);
  return Option(added);
}

template Option Verb::option(const std::string&, int&, const std::string&);
template Option Verb::option(const std::string&, std::uint64_t&, const std::string&);
template Option Verb::option(const std::string&, double&, const std::string&);
template Option Verb::option(const std::string&, std::optional<double>&, const std::string&);
template Option Verb::option(const std::string&, std::string&, const std::string&);
template Option Verb::option(const std::string&, std::optional<std::string>&, const std::string&);
template Option Verb::option(const std::string&, std::vector<int>&, const std::string&);
template Option Verb::option(const std::string&, std::vector<std::string>&, const std::string&);

Option Verb::flag(const std::string& name, bool& value, const std::string& help) {
  return Option(*app_->add_flag(name, value, help)->group(heading_));
}

CommandLine::CommandLine(const std::string& name, const std::string& purpose,
                         const std::string& example, Action action)
    : app_(std::make_unique<CLI::App>(purpose, name)), action_(std::move(action)) {
  app_->set_version_flag("--version", "friends4 " FRIENDS4_VERSION);
  app_->footer(fmt::format("Example:\n  {} {}", name, example));
  app_->require_subcommand(/*min=*/0, /*max=*/1);
  app_->formatter(std::make_shared<HelpWithVerbsUnderUsage>());
}

CommandLine::~CommandLine() = default;

Verb CommandLine::shared_options(const char* heading) {
  shared_heading_ = heading;
  return Verb(*app_->fallthrough(), heading);
}

Verb CommandLine::add_verb(const std::string& verb, const std::string& purpose,
                           const std::string& example, Action action) {
  CLI::App& command = *app_->add_subcommand(verb, purpose);
  command.group("Verbs");
  command.footer(fmt::format("Example:\n  {} {} {}", app_->get_name(), verb, example));
  command.callback([this, chosen = std::move(action)] { action_ = chosen; });  // `run` calls it.
  return Verb(command);
}

void CommandLine::add_companion(const std::string& verb, const std::string& purpose, Words command,
                                std::function<Words(Words)> translate) {
  add_verb(verb, purpose, "--help", {});  // Only for the help: `run` hands over before it parses.
  command.front() = program_folder() / command.front();
  exec_verb_[verb] = [command, translate = std::move(translate)](Words arguments) {
    arguments = translate(std::move(arguments));
    arguments.insert(arguments.begin(), command.begin(), command.end());
    replace_process_with(arguments);
  };
}

int CommandLine::run(int argc, char** argv) {
  const std::string first_argument = argc > 1 ? argv[1] : "";
  try {
    if (exec_verb_.contains(first_argument)) exec_verb_[first_argument]({argv + 2, argv + argc});
    forbid_unshared_options_with_verbs(*app_, shared_heading_);
    parse_arguments(*app_, argc, argv);
    if (!action_)
      throw CLI::ParseError("a verb is needed; the verbs are " + verb_names(*app_), exit_bad_input);
    const int status = action_();
    flush_stdout();
    return status;
  } catch (const CLI::ParseError& error) {
    const bool asked_for_help = error.get_exit_code() == 0;
    if (asked_for_help) return app_->exit(error);
    explain_bad_usage(*app_, error, first_argument);
    return exit_bad_input;
  } catch (const Interrupted& interrupted) {
    return 128 + interrupted.signal;  // As a shell reports it.
  } catch (const std::bad_alloc&) {
    note("friends4: out of memory; give it less at a time, or raise the limit of `ulimit -v`");
    return exit_bad_input;
  } catch (const std::exception& error) {
    note(fmt::format("friends4: {}", error.what()));
    return dynamic_cast<const Finding*>(&error) != nullptr ? exit_finding : exit_bad_input;
  }
}

std::string as_typed(const std::string& name, int argc, char** argv) {
  std::string text = name;
  for (int index = 1; index < argc; ++index)
    text += " " + redacted_word(argv[index - 1], argv[index]);
  return text;
}

}  // namespace friends4::support
