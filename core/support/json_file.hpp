#pragma once

#include <nlohmann/json.hpp>

#include "files.hpp"

namespace friends4::support {

using Json = nlohmann::ordered_json;

/// Of every JSON file that the programs write. It rises only when a reader must tell files apart.
inline constexpr int format_version = 1;

/// The library's message, without the number that it starts with.
inline std::string cause_of(const Json::exception& error) {
  const std::string message = error.what();
  return message.substr(message.find("] ") + 2);
}

}  // namespace friends4::support
