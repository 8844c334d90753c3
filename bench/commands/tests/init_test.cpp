// `bench init`.
#include "core/project/tests/vendored.hpp"
#include "core/support/json_file.hpp"

namespace friends4::bench {
namespace {

class Init : public Vendored {
 protected:
  void create_without_file(const std::string& targets) {
    create(targets);
    fs::remove(folder / "friends4.json");
    commit("100");
  }

  support::Exit init() {
    return friends4({"bench", "init"}, {{"XDG_CACHE_HOME", folder / "cache"}});
  }
};

TEST_F(Init, FindsTheProgramsAndTheirOptionAndNeverReplacesAFile) {
  create_without_file(R"(option(MY_BENCHMARK_PLOTS "" OFF)
option(MY_BENCHMARKS "" OFF)
option(MY_TESTS "" ON)
if(MY_TESTS)
  add_subdirectory(missing)
endif()
add_executable(tool cost.cpp)
if(MY_BENCHMARKS)
  add_executable(broken cases.cpp)
  )" + plain + "endif()");
  EXPECT_THAT(bench({"compare", "HEAD", "."}), Exits(2, HasSubstr("bench init' finds")));
  EXPECT_THAT(init(),
              Exits(0, AllOf(HasSubstr("broken is left out"), HasSubstr("speed has 1 benchmark."),
                             HasSubstr("about 26 s"), HasSubstr("bench compare HEAD^ HEAD"))));
  const std::string written = read("friends4.json");
  EXPECT_EQ(support::Json::parse(written), support::Json::parse(R"({"target": "speed",
    "cmake_args": ["-DMY_BENCHMARKS=ON", "-DMY_TESTS=OFF"], "format_version": 1})"));
  EXPECT_THAT(init(), Exits(2, HasSubstr("is there already")));
  EXPECT_EQ(read("friends4.json"), written);
}

TEST_F(Init, ShowsTheLinesForAnotherBuild) {
  create_without_file("");
  fs::rename(folder / "CMakeLists.txt", folder / "meson.build");
  EXPECT_THAT(init(),
              Exits(2, AllOf(HasSubstr("cases.cpp"), HasSubstr(R"({"build": "meson setup)"))));
  EXPECT_FALSE(fs::exists(folder / "friends4.json"));
}

}  // namespace
}  // namespace friends4::bench
