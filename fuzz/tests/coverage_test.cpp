// `fuzz coverage`, on an export as llvm-cov writes it.
#include "core/support/json_file.hpp"
#include "core/tests/program_test.hpp"
#include "fuzz/engine/coverage/report.hpp"

namespace friends4::fuzz {
namespace {

class CoverageReport : public ProgramTest {
 protected:
  // One function in three builds. Line 3 is only in the wide one, and only SSE4 reaches line 5.
  // None reaches line 8, and the condition on line 9 is a constant.
  support::Json publish_with(std::optional<std::set<SourceLine>> changed, int status) {
    const auto function = [&](const std::string& name, int calls, int fifth, bool is_wide) {
      support::Json regions{
          {1, 9, 10, 2, calls, 0, 0, 0}, {4, 9, 6, 4, fifth, 0, 0, 0}, {7, 9, 8, 20, 0, 0, 0, 0}};
      if (!is_wide) regions.push_back({3, 1, 3, 7, 0, 0, 0, 2});
      return support::Json{{"name", name},
                           {"filenames", {folder / "./core/k.cpp"}},
                           {"regions", regions},
                           {"branches",
                            {{4, 7, 4, 8, fifth, calls, 0, 0, 4},
                             {7, 7, 7, 8, 0, calls, 0, 0, 4},
                             {9, 7, 9, 8, 0, 0, 0, 0, 4}}}};
    };
    support::Json exported;
    exported["data"][0]["functions"] = {function("_ZN9N_AVX3_DL1fEv", 0, 0, true),
                                        function("_ZN6N_AVX21fEv", 5, 0, false),
                                        function("_ZN6N_SSE41fEv", 5, 2, false)};
    write("core/k.cpp", "1\n2\nwide();\n4\n5\n6\n7\n  never();\n9\n10\n");
    const Coverage coverage{
        folder.path(),
        read_reach(exported, folder.path(), "core", {"AVX3_DL", "AVX3", "AVX2", "SSE4"}),
        {"AVX3_DL"},
        "main",
        std::move(changed),
        "pages"};
    EXPECT_EQ(publish_coverage(coverage, {folder / "out", folder / "md", "", ""}), status);
    return support::Json::parse(read("out"));
  }
};

TEST_F(CoverageReport, CountsEveryBuildAndSetsApartThoseThatDidNotRun) {
  EXPECT_EQ(
      publish_with(std::nullopt, 0)["files"][0],
      support::Json::parse(R"({"name": "core/k.cpp", "lines": 9, "lines_reached": 8, "branches": 4,
              "branches_reached": 3, "lines_not_checked": 1})"));
  EXPECT_THAT(read("md"), AllOf(HasSubstr("core/k.cpp:8"), HasSubstr("never true"),
                                HasSubstr("Builds that were not checked")));
}

TEST_F(CoverageReport, AChangedLineFailsUnlessItIsReached) {
  const auto changed = [](const std::string& range) {
    return changed_lines("--- core/k.cpp\n+++ core/k.cpp\n@@ -1 +" + range + " @@ a + b\n+x\n");
  };
  EXPECT_EQ(publish_with(changed("4,4"), 0)["missed_lines"].size(), 0U);
  EXPECT_EQ(publish_with(changed("8,0"), 0)["missed_lines"].size(), 0U);
  EXPECT_EQ(publish_with(changed("8"), 1)["missed_lines"][0]["what"], "missed");
  EXPECT_EQ(publish_with(changed("2,2"), 1)["missed_lines"][0]["what"], "not checked");
}

}  // namespace
}  // namespace friends4::fuzz
