#include "rank/command.hpp"

#include <fmt/format.h>

#include "html/pages.hpp"
#include "programs/board_files.hpp"
#include "programs/errors.hpp"
#include "programs/files.hpp"
#include "programs/terminal.hpp"
#include "rank/report.hpp"
#include "rank/solutions.hpp"
#include "timed_loop.hpp"

namespace friends4::bench {
namespace {

/// Boards to race on. They are made when their turn comes, so that only one pool is in memory.
struct Course {
  std::string name;
  std::string size;
  std::function<std::vector<Board>()> pool;
};

Course course_from_file(const std::string& file) {
  constexpr std::size_t most_bytes = std::size_t{1} << 30;
  auto boards = std::make_shared<std::vector<Board>>();
  std::size_t bytes = 0;
  programs::for_each_board(file, [&](Board board) {
    bytes += board.size().area() + Board::slack + sizeof(Board);
    if (bytes > most_bytes)
      throw std::runtime_error(file + ": more than 1 GB of boards; rank on a sample of them");
    boards->push_back(std::move(board));
  });
  const Size first = boards->front().size();
  const bool one_size =
      std::ranges::all_of(*boards, [&](const Board& board) { return board.size() == first; });
  if (bytes < 100'000) {
    programs::note(
        "With so few boards the CPU learns their branches, which flatters the plain "
        "representations.");
  }
  return {file, one_size ? to_text(first) : "mixed sizes", [boards] { return std::move(*boards); }};
}

std::vector<Course> plan_courses(const RankOptions& options) {
  if (!options.boards_file.empty()) return {course_from_file(options.boards_file)};
  std::vector<Workload> workloads(options.workloads.begin(), options.workloads.end());
  if (workloads.empty()) workloads = default_workloads();
  std::vector<Course> courses;
  for (const std::string& text : options.sizes) {
    const Size size = parse_size(text);
    for (const Workload& workload : workloads) {
      courses.push_back({workload.name(), to_text(size),
                         [=] { return make_pool(workload, size, options.seed); }});
    }
  }
  return courses;
}

}  // namespace

int rank_command(const RankOptions& options, const std::string& command_line) {
  programs::require_writable(options.json_file);
  programs::require_writable(options.html_file);
  const std::vector<Course> courses = plan_courses(options);
  const Solutions solutions(options.solutions);

  std::vector<WorkloadTimings> timings;
  for (programs::Progress progress; const Course& course : courses) {
    const auto show = [&](double fraction) {
      programs::throw_if_interrupted();
      progress.show(
          (static_cast<double>(timings.size()) + fraction) / static_cast<double>(courses.size()),
          course.name + " " + course.size);
    };
    const RacePlan plan{.seconds = options.seconds,
                        .uniform_boards = options.boards_file.empty(),
                        .progress = show};
    timings.push_back({course.name, course.size, solutions.race(course.pool(), plan)});
  }

  const Ranking ranking = rank(timings);
  Context context = describe_machine();
  context["command"] = command_line;
  context["seed"] = std::to_string(options.seed);
  programs::write_stdout(ranking_text(ranking, context));
  write_ranking_json(options.json_file, ranking, context);
  if (!options.html_file.empty())
    programs::write_file(options.html_file, ranking_page(ranking, context));
  return solutions.any_refused() ? programs::exit_finding : programs::exit_ok;
}

}  // namespace friends4::bench
