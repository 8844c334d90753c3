#include "building.hpp"

#include "core/support/terminal.hpp"

namespace friends4::support {

Exit run_build(Command command, const std::string& label) {
  command.environment["NINJA_STATUS"] = "[step %f/%t] ";
  Progress progress;
  const auto show_latest_step = [&](const Exit& so_far) {
    const std::size_t status = so_far.out.rfind("[step ");
    double finished = 0;
    double total = 1;
    if (status != std::string::npos)
      std::sscanf(&so_far.out[status], "[step %lf/%lf]", &finished, &total);
    progress.show(finished / total, label);
  };
  return Process(command).finish(tool_timeout, show_latest_step);
}

}  // namespace friends4::support
