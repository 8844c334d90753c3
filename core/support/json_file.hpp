#pragma once

#include <nlohmann/json.hpp>

#include "files.hpp"

namespace friends4::support {

using Json = nlohmann::ordered_json;

/// Every JSON file that we write carries this. It rises only when a reader must tell files apart.
inline constexpr int format_version = 1;

/// The JSON library's error message, without the id that it starts with.
inline std::string cause_of(const Json::exception& error) {
  const std::string message = error.what();
  return message.substr(message.find("] ") + 2);
}

}  // namespace friends4::support
