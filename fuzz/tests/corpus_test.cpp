#include "fuzz/engine/corpus.hpp"

#include "core/tests/program_test.hpp"

namespace friends4::fuzz {
namespace {

using Corpus = ProgramTest;

// The generated seeds may be the slow inputs, and then thinning only the others gains nothing.
TEST_F(Corpus, EachThinningAlsoTakesGeneratedSeeds) {
  for (int number = 0; number < 64; ++number) {
    write("seeds/" + std::to_string(number), "seed");
    write("stored/input-" + std::to_string(number), "stored");
  }
  const Fuzzer fuzzer{.name = "a",
                      .base_command = {{"a"}},
                      .seeds = {folder / "seeds"},
                      .corpus = folder / "stored",
                      .has_generated_seeds = true};
  WorkingCorpus corpus(fuzzer, /*uses_stored=*/true);
  corpus.thin_out();
  corpus.thin_out();
  EXPECT_EQ(corpus.size(), 2);
  corpus.save();
  EXPECT_EQ(files_in(folder / "stored").size(), 64U);
}

}  // namespace
}  // namespace friends4::fuzz
