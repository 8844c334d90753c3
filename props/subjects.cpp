#include "answers.hpp"

namespace friends4::props {

std::span<const Representation> subjects() {
  static const std::vector<Representation> builds = representation_builds();
  return builds;
}

}  // namespace friends4::props
