#pragma once

#include <friends4/board.hpp>

#include <functional>
#include <string>

namespace friends4::programs {

/// Streams the boards of a file, or of stdin for "-". Errors name the file.
void for_each_board(const std::string& file, const std::function<void(Board)>& use);

}  // namespace friends4::programs
