// Verbs and options, with the help, errors and exit statuses that all the programs share. CLI11
// does the parsing. It is slow to compile, so only command_line.cpp sees it.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

namespace CLI {
class App;
class Option;
}  // namespace CLI

namespace friends4::support {

class Option {
 public:
  explicit Option(CLI::Option& option) : option_(&option) {}

  Option required();
  Option show_default();
  Option between(double low, double high);
  Option one_of(const std::vector<std::string>& choices);
  /// Makes a list option take one value per use, so that in `--using a b`, b is positional.
  Option one_value_at_a_time();
  Option excludes(const std::string& other_option);

 private:
  CLI::Option* option_;
};

class Verb {
 public:
  explicit Verb(CLI::App& app, const char* heading = "Options") : app_(&app), heading_(heading) {}

  /// Returns a handle to the same verb, whose options go under this heading in the help.
  [[nodiscard]] Verb group(const char* heading) const { return Verb(*app_, heading); }

  /// A name without dashes is a positional argument. command_line.cpp lists the types of `value`.
  template <class Value>
  Option option(const std::string& name, Value& value, const std::string& help);
  Option flag(const std::string& name, bool& value, const std::string& help);

 private:
  CLI::App* app_;
  const char* heading_;
};

class CommandLine {
 public:
  using Action = std::function<int()>;
  using Words = std::vector<std::string>;

  /// `name` is as the user types it, such as "friends4 bench". `action` runs when there is no verb.
  CommandLine(const std::string& name, const std::string& purpose, const std::string& example,
              Action action = {});
  ~CommandLine();

  /// The options for running without a verb. With a verb they are refused.
  Verb options() { return Verb(*app_); }
  /// The one group of options that every verb takes too. Call it before the verbs are added.
  Verb shared_options(const char* heading);

  Verb add_verb(const std::string& verb, const std::string& purpose, const std::string& example,
                Action action);
  /// Adds a verb that execs another program from this program's folder, as git does. The new
  /// command line is `command`, followed by `translate` applied to the arguments after the verb.
  void add_companion(const std::string& verb, const std::string& purpose, Words command,
                     std::function<Words(Words)> translate = std::identity());

  /// Parses the arguments, runs the chosen action, prints any error, and returns the exit status.
  int run(int argc, char** argv);

 private:
  std::unique_ptr<CLI::App> app_;
  Action action_;
  std::string shared_heading_;
  std::map<std::string, std::function<void(Words)>> exec_verb_;  // These never return.
};

/// Returns the command line for a report: `name`, then the arguments, quoted and without secrets.
std::string as_typed(const std::string& name, int argc, char** argv);

}  // namespace friends4::support
