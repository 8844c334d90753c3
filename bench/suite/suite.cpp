#include "suite.hpp"

#include <istream>
#include <memory>
#include <utility>

namespace friends4::bench {
namespace {

using benchmark::State;

bool saw_wrong_answer = false;

/// A pool's boards as Boards, as rows and as text, with their answers. Each getter makes only as
/// many as the run will use, since `compare` starts the program many times for a few short runs.
class Inputs {
 public:
  explicit Inputs(SuitePool pool) : pool_(std::move(pool)) {}

  const std::vector<Board>& all_boards() { return fill_to(pool_.count, boards_, std::identity()); }
  const std::vector<Board>& boards(const State& run) {
    return fill_to(run.max_iterations, boards_, std::identity());
  }
  const std::vector<Rows>& rows(const State& run) {
    return fill_to(run.max_iterations, rows_, std::mem_fn(&Board::to_rows));
  }

  std::string& text(const State& run) {
    for (; boards_in_text_ < boards(run).size(); ++boards_in_text_)
      text_ += to_text(boards_[boards_in_text_]) + '\n';
    return text_;
  }

  const std::vector<int>& answers(const State& run) {
    while (answers_.size() < boards(run).size())
      answers_.push_back(solve(boards_[answers_.size()]).removed);
    return answers_;
  }

 private:
  /// Extends `made` to the pool's first `count` boards, each in the form that `convert` gives.
  template <class Form>
  const std::vector<Form>& fill_to(std::size_t count, std::vector<Form>& made, auto convert) {
    made.reserve(pool_.count);
    while (made.size() < std::min(count, pool_.count))
      made.push_back(convert(pool_.board(made.size())));
    return made;
  }

  SuitePool pool_;
  std::vector<Board> boards_;
  std::vector<Rows> rows_;
  std::string text_;
  std::size_t boards_in_text_ = 0;
  std::vector<int> answers_;
};

/// Times `call` on one input in each iteration. Returns the sum of the results, as a checksum.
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
  const std::int64_t removed = time_each(state, inputs.boards(state), [=](const Board& board) {
    return kernel(board, all_rounds, nullptr).removed;
  });
  if (removed != expected_sum(inputs.answers(state), 0, state.iterations())) {
    state.SkipWithError("its answers differ from those of friends4::solve");
    saw_wrong_answer = true;
  }
  return removed;
}

// Turns a resulting board into a number for the checksum. Two cells add almost nothing to the time.
std::size_t cheap_checksum(const Board& board) {
  return board.cells().front() + 256U * board.cells().back();
}

std::int64_t time_solution(Inputs& inputs, State& state) {
  return time_each(state, inputs.rows(state), [](const Rows& rows) {
    return solution(static_cast<int>(rows.size()), static_cast<int>(rows.front().size()), rows);
  });
}

std::int64_t time_from_rows(Inputs& inputs, State& state) {
  return time_each(state, inputs.rows(state),
                   [](const Rows& rows) { return cheap_checksum(Board::from_rows(rows)); });
}

std::int64_t time_play(Inputs& inputs, State& state) {
  return time_each(state, inputs.boards(state),
                   [](const Board& board) { return cheap_checksum(play(board).board); });
}

std::int64_t time_next_round(Inputs& inputs, State& state) {
  return time_each(state, inputs.boards(state), [](const Board& board) {
    const std::optional<Round> round = next_round(board);
    return round ? round->vanishing.size() + cheap_checksum(round->after) : 0;
  });
}

std::int64_t time_to_text(Inputs& inputs, State& state) {
  return time_each(state, inputs.boards(state),
                   [](const Board& board) { return to_text(board)[0]; });
}

/// A stream buffer that repeats a text for ever.
struct LoopedText : std::streambuf {
  explicit LoopedText(std::string& all) { setg(all.data(), all.data(), all.data() + all.size()); }
  int_type underflow() override {
    setg(eback(), eback(), egptr());
    return traits_type::to_int_type(*gptr());
  }
};

std::int64_t time_read(Inputs& inputs, State& state) {
  LoopedText text(inputs.text(state));
  std::istream stream(&text);
  BoardReader reader(stream, "");
  return time_each(state, inputs.boards(state), [&](const Board& /*read from the text*/) {
    return cheap_checksum(*reader.next());
  });
}

// Each iteration solves the whole pool as one batch, so the loop has only one input.
std::int64_t time_batch(unsigned threads, Inputs& inputs, State& state) {
  const std::vector<Board>& boards = inputs.all_boards();
  const std::int64_t sum = time_boards(state, /*first=*/0, /*input_count=*/1, [&](std::size_t) {
    return solve_batch(boards, threads).back().removed;
  });
  const auto solved = static_cast<double>(state.iterations() * std::ssize(boards));
  state.counters["boards"] = benchmark::Counter(solved, benchmark::Counter::kIsRate);
  return sum;
}

/// Registers `time`. Its result becomes a counter, by which `compare` notices a changed answer.
auto* add_benchmark(const std::string& name, const std::shared_ptr<Inputs>& inputs,
                    const std::function<std::int64_t(Inputs&, State&)>& time) {
  return benchmark::RegisterBenchmark(name.c_str(), [=](State& state) {
    state.counters["checksum"] = static_cast<double>(time(*inputs, state));
  });
}

void add_pool(const SuitePool& pool) {
  const auto inputs = std::make_shared<Inputs>(pool);
  const auto add = [&](const std::string& name, auto time) {
    add_benchmark(name + "/" + pool.name, inputs, time);
  };
  for (const Representation& each : representations()) {
    if (each.fits(pool.largest)) add(each.name, std::bind_front(time_kernel, each.kernel));
  }
  add("call/solution", time_solution);
  add("call/solve_batch", std::bind_front(time_batch, /*threads=*/1));
  add("call/from_rows", time_from_rows);
  add("call/play", time_play);
  add("call/next_round", time_next_round);
  add("call/to_text", time_to_text);
  add("call/read", time_read);
}

}  // namespace

void register_benchmarks(const BoardFlags& flags) {
  for (const SuitePool& pool : pools_for(flags)) add_pool(pool);
  if (!flags.empty()) return;
  // The default suite also times threads, on a batch so large that starting them costs little.
  const auto batch =
      std::make_shared<Inputs>(generated_pool(Workload("random-2"), {30, 30}, 16 * pool_cells));
  for (const unsigned threads : {1, 2}) {
    const std::string name = "batch-on-" + std::to_string(threads) + "/random-2/30x30";
    add_benchmark(name, batch, std::bind_front(time_batch, threads))->UseRealTime();
  }
}

bool any_answer_was_wrong() { return saw_wrong_answer; }

}  // namespace friends4::bench
