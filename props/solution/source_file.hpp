// A user's solution as it was saved.
#pragma once

#include <string>
#include <vector>

namespace friends4::props {

enum class Language { cpp, java, python, javascript };

struct SourceFile {
  std::string name;  ///< As the user typed it.
  Language language = Language::cpp;
  std::string text;                         ///< UTF-8, whatever the file's encoding.
  std::string compiler = {};                ///< For C++. If empty, $CXX or the system's is used.
  std::vector<std::string> arguments = {};  ///< For that compiler: flags and further sources.
};

/// Reads the file, and takes its language from the name's ending. Throws if that is unknown.
SourceFile read_source_file(const std::string& name,
                            const std::vector<std::string>& arguments = {});

}  // namespace friends4::props
