#include "programs/solution/source_file.hpp"

#include <iconv.h>

#include <algorithm>
#include <map>
#include <optional>

#include "programs/files.hpp"

namespace friends4::programs {
namespace {

std::optional<std::string> to_utf8(std::string bytes, const char* encoding) {
  iconv_t converter = iconv_open("UTF-8", encoding);
  if (reinterpret_cast<std::intptr_t>(converter) == -1) return std::nullopt;
  std::string text(3 * bytes.size(), 0);
  char* from = bytes.data();
  char* to = text.data();
  std::size_t unread = bytes.size();
  std::size_t room = text.size();
  iconv(converter, &from, &unread, &to, &room);
  iconv_close(converter);
  text.resize(text.size() - room);
  return unread == 0 ? std::optional(text) : std::nullopt;
}

// CP949 is what Korean Windows saves in. Any bytes are Latin-1, which keeps at least the code
// right.
std::string decode(const std::string& bytes) {
  const bool wide = bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF");
  for (const char* encoding : {wide ? "UTF-16" : "UTF-8", "CP949", "ISO-8859-1"}) {
    if (auto text = to_utf8(bytes, encoding))
      return text->erase(0, text->starts_with("\uFEFF") ? 3 : 0);
  }
  return bytes;
}

}  // namespace

SourceFile read_source_file(const std::string& name) {
  static const std::map<std::string, Language> endings{
      {".cpp", Language::cpp},       {".cc", Language::cpp},
      {".cxx", Language::cpp},       {".c++", Language::cpp},
      {".java", Language::java},     {".py", Language::python},
      {".js", Language::javascript}, {".mjs", Language::javascript},
      {".cjs", Language::javascript}};
  const std::string bytes = read_file(name);
  std::string ending = std::filesystem::path(name).extension();
  std::ranges::transform(ending, ending.begin(), [](unsigned char c) { return std::tolower(c); });
  if (!endings.contains(ending)) {
    throw std::invalid_argument(
        name + ": the ending tells the language, and must be .cpp, .java, .py or .js");
  }
  return {name, endings.at(ending), decode(bytes)};
}

}  // namespace friends4::programs
