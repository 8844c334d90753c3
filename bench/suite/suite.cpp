#include "suite.hpp"

#include <istream>
#include <memory>
#include <utility>

#include "bench/suite/timed_loop.hpp"
#include "suite_pools.hpp"

namespace friends4::bench {
namespace {

using benchmark::State;

bool wrong_answer = false;

/// The same boards in each form. Each is made when it is first needed, and then kept.
class Inputs {
 public:
  explicit Inputs(std::function<std::vector<Board>()> make) : make_(std::move(make)) {}

  const std::vector<Board>& boards() {
    if (boards_.empty()) boards_ = make_();
    return boards_;
  }

  const std::vector<Rows>& rows() {
    if (rows_.empty()) rows_ = rows_of(boards());
    return rows_;
  }

  std::string& text() {
    if (!text_.empty()) return text_;
    for (const Board& board : boards()) text_.append(to_text(board)) += '\n';
    return text_;
  }

  /// Of at least the first `count` boards.
  const std::vector<int>& answers(std::size_t count) {
    while (answers_.size() < std::min(count, boards().size()))
      answers_.push_back(solve(boards_[answers_.size()]).removed);
    return answers_;
  }

 private:
  std::function<std::vector<Board>()> make_;
  std::vector<Board> boards_;
  std::vector<Rows> rows_;
  std::string text_;
  std::vector<int> answers_;
};

template <class Input, class Call>
std::int64_t time_each(State& state, const std::vector<Input>& pool, Call call) {
  const Input* const inputs = pool.data();
  const std::int64_t sum =
      time_boards(state, 0, pool.size(), [=](std::size_t index) { return call(inputs[index]); });
  state.counters["boards"] =
      benchmark::Counter(static_cast<double>(state.iterations()), benchmark::Counter::kIsRate);
  return sum;
}

std::int64_t time_kernel(Kernel kernel, Inputs& inputs, State& state) {
  const std::int64_t removed = time_each(state, inputs.boards(), [=](const Board& board) {
    return kernel(board, all_rounds, nullptr).removed;
  });
  if (removed != expected_sum(inputs.answers(state.iterations()), 0, state.iterations())) {
    state.SkipWithError("its answers differ from those of friends4::solve");
    wrong_answer = true;
  }
  return removed;
}

// Two cells are enough for a checksum, and cost next to nothing.
std::size_t ends_of(const Board& board) {
  return board.cells().front() + 256U * board.cells().back();
}

std::int64_t time_solution(Inputs& inputs, State& state) {
  return time_each(state, inputs.rows(), [](const Rows& rows) {
    return solution(static_cast<int>(rows.size()), static_cast<int>(rows.front().size()), rows);
  });
}

std::int64_t time_from_rows(Inputs& inputs, State& state) {
  return time_each(state, inputs.rows(),
                   [](const Rows& rows) { return ends_of(Board::from_rows(rows)); });
}

std::int64_t time_play(Inputs& inputs, State& state) {
  return time_each(state, inputs.boards(),
                   [](const Board& board) { return ends_of(play(board).board); });
}

std::int64_t time_next_round(Inputs& inputs, State& state) {
  return time_each(state, inputs.boards(), [](const Board& board) {
    const std::optional<Round> round = next_round(board);
    return round ? round->vanishing.size() + ends_of(round->after) : 0;
  });
}

std::int64_t time_to_text(Inputs& inputs, State& state) {
  return time_each(state, inputs.boards(), [](const Board& board) { return to_text(board)[0]; });
}

/// A text that starts again when it ends.
class Looped : public std::streambuf {
 public:
  explicit Looped(std::string& text) { setg(text.data(), text.data(), text.data() + text.size()); }

 private:
  int_type underflow() override {
    setg(eback(), eback(), egptr());
    return traits_type::to_int_type(*gptr());
  }
};

std::int64_t time_read(Inputs& inputs, State& state) {
  Looped text(inputs.text());
  std::istream stream(&text);
  BoardReader reader(stream, "");
  return time_each(state, inputs.boards(),
                   [&](const Board& /*to be read*/) { return ends_of(*reader.next()); });
}

// One iteration is a whole batch.
std::int64_t time_batch(unsigned threads, Inputs& inputs, State& state) {
  const std::vector<Board>& boards = inputs.boards();
  const std::int64_t sum = time_boards(
      state, 0, 1, [&](std::size_t) { return solve_batch(boards, threads).back().removed; });
  const auto solved = static_cast<double>(state.iterations() * std::ssize(boards));
  state.counters["boards"] = benchmark::Counter(solved, benchmark::Counter::kIsRate);
  return sum;
}

void add_pool(std::vector<Benchmark>& all, const SuitePool& pool) {
  const auto inputs = std::make_shared<Inputs>(pool.make);
  const auto add = [&](const std::string& name, auto time) {
    all.push_back({name + "/" + pool.name, [=](State& state) { return time(*inputs, state); }});
  };
  for (const Representation& each : representations()) {
    if (each.fits(pool.largest)) add(each.name, std::bind_front(time_kernel, each.kernel));
  }
  add("call/solution", time_solution);
  add("call/solve_batch", std::bind_front(time_batch, 1));
  add("call/from_rows", time_from_rows);
  add("call/play", time_play);
  add("call/next_round", time_next_round);
  add("call/to_text", time_to_text);
  add("call/read", time_read);
}

void add_batches_on_threads(std::vector<Benchmark>& all) {
  // So large that starting the threads is a small part of it.
  const auto inputs = std::make_shared<Inputs>([] {
    return make_pool(Workload("random-2"), {30, 30}, suite_seed, 16 * pool_cells);
  });
  for (const unsigned threads : {1, 2})
    all.push_back({"batch-on-" + std::to_string(threads) + "/random-2/30x30",
                   [=](State& state) { return time_batch(threads, *inputs, state); }, threads});
}

}  // namespace

std::vector<Benchmark> suite(const BoardFlags& flags) {
  const bool is_usual = flags.workloads.empty() && flags.sizes.empty() && flags.files.empty();
  std::vector<Benchmark> all;
  for (const SuitePool& pool : is_usual ? usual_pools() : pools_for(flags)) add_pool(all, pool);
  if (is_usual) add_batches_on_threads(all);
  return all;
}

bool any_answer_was_wrong() { return wrong_answer; }

}  // namespace friends4::bench
