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

/// Adds the format's name and version to `content`. Does nothing for an empty path.
inline void write_json(const std::filesystem::path& path, std::string_view format,
                       const Json& content) {
  if (path.empty()) return;
  Json file{{"format", format}, {"format_version", format_version}};
  file.update(content);
  write_file(path, file.dump(1, ' ', false, Json::error_handler_t::replace) + '\n');
}

}  // namespace friends4::support
