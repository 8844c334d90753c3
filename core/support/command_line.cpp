#include "command_line.hpp"

#include <fmt/format.h>

#include "ending.hpp"
#include "files.hpp"
#include "table.hpp"
#include "terminal.hpp"

namespace friends4::support {

namespace {

// CLI11 reads 010 as octal.
void read_numbers_as_decimal(CLI::App& app) {
  for (CLI::Option* option : app.get_options()) {
    if (option->get_type_name().find("INT") == std::string::npos) continue;
    option->transform([](std::string text) {
      while (text.size() > 1 && text[0] == '0' &&
             std::isdigit(static_cast<unsigned char>(text[1])) != 0)
        text.erase(0, 1);
      return text;
    });
  }
  for (CLI::App* verb : app.get_subcommands({})) read_numbers_as_decimal(*verb);
}

}  // namespace

CommandLine::CommandLine(const std::string& name, const std::string& purpose,
                         const std::string& example, Action action)
    : app_(purpose, name), action_(std::move(action)) {
  app_.set_version_flag("--version", "friends4 " FRIENDS4_VERSION);
  app_.footer(fmt::format("Example:\n  {} {}", name, example));
  app_.require_subcommand(0, 1);
}

CLI::App& CommandLine::add_verb(const std::string& verb, const std::string& purpose,
                                const std::string& example, Action action) {
  CLI::App& command = *app_.add_subcommand(verb, purpose);
  command.footer(fmt::format("Example:\n  {} {} {}", app_.get_name(), verb, example));
  command.callback([this, chosen = std::move(action)] { action_ = chosen; });
  return command;
}

std::string CommandLine::verbs() const {
  std::vector<std::string> names;
  for (const CLI::App* verb : app_.get_subcommands({})) names.push_back(verb->get_name());
  return list_in_words(names);
}

int CommandLine::run(int argc, char** argv) {
  try {
    read_numbers_as_decimal(app_);
    app_.parse(argc, argv);
    if (!action_)
      throw CLI::ParseError("a verb is needed; the verbs are " + verbs(), exit_bad_input);
    const int status = action_();
    flush_stdout();
    return status;
  } catch (const CLI::ParseError& error) {
    if (error.get_exit_code() == 0) return app_.exit(error);
    const auto chosen = app_.get_subcommands();
    const bool unknown_verb = chosen.empty() && argc > 1 && argv[1][0] != '-' && !verbs().empty() &&
                              dynamic_cast<const CLI::ExtrasError*>(&error) != nullptr;
    note(unknown_verb
             ? fmt::format("friends4: no verb is called '{}'; the verbs are {}", argv[1], verbs())
             : fmt::format("friends4: {}", error.what()));
    note(fmt::format("See '{} {}--help'.", app_.get_name(),
                     chosen.empty() ? "" : chosen[0]->get_name() + " "));
    return exit_bad_input;
  } catch (const Interrupted& interrupted) {
    return 128 + interrupted.signal;
  } catch (const std::exception& error) {
    note(fmt::format("friends4: {}", error.what()));
    return dynamic_cast<const Finding*>(&error) != nullptr ? exit_finding : exit_bad_input;
  }
}

CLI::Validator between(double low, double high) {
  const auto check = [=](const std::string& text) -> std::string {
    char* end = nullptr;
    const double value = std::strtod(text.c_str(), &end);
    if (!text.empty() && *end == 0 && value >= low && value <= high) return "";
    return fmt::format("'{}' is not a number from {} to {}", text, low, high);
  };
  return {check, ""};
}

}  // namespace friends4::support
