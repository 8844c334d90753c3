// Printing an explanation.
#pragma once

#include "explain/growth.hpp"
#include "programs/json_file.hpp"

namespace friends4::bench {

std::string explanation_text(const Explanation& explanation);
programs::Json explanation_json(const Explanation& explanation);

}  // namespace friends4::bench
