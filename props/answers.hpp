// The library against the model. The properties and the fuzzers both check this.
#pragma once

#include <friends4/friends4.hpp>

#include <optional>
#include <span>
#include <string>

namespace friends4::props {

struct Violation {
  std::string law;
  std::string subject = {};
  std::string expected = {};
  std::string got = {};
  std::string details = {};  ///< Where it first goes wrong.
};

/// Every build of every representation. The tests link planted faults in their place.
std::span<const Representation> subjects();

/// Those that `--using` names, with all their builds, or all if it names none.
/// Throws on a wrong name.
std::vector<Representation> select(std::span<const Representation> solvers,
                                   const std::vector<std::string>& names);

/// Removed, rounds and what is left equal the model's, at the end and halfway.
std::optional<Violation> check_answers(std::span<const Representation> solvers, const Board& board);

/// The rest of the library: printing and parsing, `next_round`, `solution`,
/// and the paths from and to rows in each of their builds.
std::optional<Violation> check_interface(const Board& board);

/// Such as "AB/CD".
std::string one_line(const std::vector<std::string>& rows);

}  // namespace friends4::props
