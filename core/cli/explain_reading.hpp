#pragma once

#include <friends4/representation.hpp>

#include <string>

namespace friends4::cli {

/// `solve --explain`: what each line of the file was taken for, and then each board's answer.
void explain_reading(const std::string& file, const Representation& representation);

}  // namespace friends4::cli
