// Links a revision's programs again, by the commands that the compiler wrapper has noted in them:
// once with the agent, and then in any layout that is asked for. Each link takes the place of the
// file that the build made, so a program finds its data and libraries as it always does.
#pragma once

#include "core/support/process/process.hpp"
#include "function_order.hpp"

namespace friends4::bench {

class Layouts {
 public:
  Layouts(const std::filesystem::path& checkout, const std::vector<std::filesystem::path>& programs,
          const std::vector<std::filesystem::path>& libraries);

  /// The compiler that linked the first program. Empty if a program's link was not seen.
  [[nodiscard]] const std::string& linker() const { return linker_; }
  [[nodiscard]] bool can_shuffle() const { return !files_.empty(); }

  /// Starts to link in the order of this seed. 0 is the project's own order, with its symbols.
  void start(std::size_t seed);
  /// Puts those links in place. Throws if one fails.
  void finish();

 private:
  struct File {
    std::filesystem::path path;
    std::filesystem::path inputs;  ///< A folder, which also has the links that are kept.
    FunctionOrder order;
    std::unique_ptr<support::Process> link = {};

    [[nodiscard]] std::filesystem::path linked(std::size_t seed) const {
      return inputs / ("layout-" + std::to_string(seed));
    }
  };

  std::string linker_;
  std::vector<File> files_;
  std::size_t seed_ = 0;  // Of the files that are in place.
  std::size_t wanted_seed_ = 0;
  std::uintmax_t linked_bytes_ = 0;
};

/// The folder in which the compiler wrapper saw this file linked, if it did.
std::optional<std::filesystem::path> folder_where_linked(const std::filesystem::path& file);

}  // namespace friends4::bench
