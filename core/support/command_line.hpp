#pragma once

#include <CLI/CLI.hpp>

#include <functional>
#include <string>

namespace friends4::support {

/// A program's verbs and options, with the help, errors and exit statuses that all of them share.
class CommandLine {
 public:
  using Action = std::function<int()>;

  /// `name` is as the user types it, such as "friends4 bench". `action` runs when there is no verb.
  CommandLine(const std::string& name, const std::string& purpose, const std::string& example,
              Action action = {});

  CLI::App& options() { return app_; }
  CLI::App& add_verb(const std::string& verb, const std::string& purpose,
                     const std::string& example, Action action);

  int run(int argc, char** argv);

 private:
  [[nodiscard]] std::string verbs() const;

  CLI::App app_;
  Action action_;
};

/// A finite number from `low` to `high`, with an error that says so.
CLI::Validator between(double low, double high);

}  // namespace friends4::support
