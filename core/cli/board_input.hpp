#pragma once

#include <friends4/board.hpp>

#include <fstream>
#include <functional>
#include <string>

namespace friends4::cli {

/// Opens a file, or stdin for "-".
class BoardInput {
 public:
  explicit BoardInput(const std::string& file);

  std::istream& stream();
  [[nodiscard]] const std::string& name() const { return name_; }

 private:
  std::string name_;
  std::ifstream file_;
};

/// Streams the boards of a file, or of stdin for "-".
void for_each_board(const std::string& file, const std::function<void(Board)>& use);

}  // namespace friends4::cli
