#include "source_file.hpp"

#include <map>

#include "core/src/characters.hpp"
#include "core/support/encoding.hpp"
#include "core/support/files.hpp"

namespace friends4::props {

SourceFile read_source_file(const std::string& name, const std::vector<std::string>& arguments) {
  static const std::map<std::string, Language> endings{
      {".cpp", Language::cpp},       {".cc", Language::cpp},
      {".cxx", Language::cpp},       {".c++", Language::cpp},
      {".java", Language::java},     {".py", Language::python},
      {".js", Language::javascript}, {".mjs", Language::javascript},
      {".cjs", Language::javascript}};
  const std::string bytes = support::read_file(name);
  const std::string ending = text::in_lower_case(std::filesystem::path(name).extension().string());
  if (!endings.contains(ending))
    throw std::invalid_argument(
        name + ": the ending tells the language, and must be .cpp, .java, .py or .js");
  if (endings.at(ending) != Language::cpp && !arguments.empty())
    throw std::invalid_argument(name + ": --solution-arg is only for C++");
  return {.name = name,
          .language = endings.at(ending),
          .text = decode_file(bytes),
          .arguments = arguments};
}

}  // namespace friends4::props
