// A user's solution as it was saved.
#pragma once

#include <string>

namespace friends4::programs {

enum class Language { cpp, java, python, javascript };

struct SourceFile {
  std::string name;  ///< As the user typed it.
  Language language = Language::cpp;
  std::string text;  ///< UTF-8, whatever the file's encoding.
};

/// The ending tells the language. Throws if it is none that we know.
SourceFile read_source_file(const std::string& name);

}  // namespace friends4::programs
