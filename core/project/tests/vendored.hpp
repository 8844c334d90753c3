// For tests on revisions of a small project.
#pragma once

#include "core/tests/program_test.hpp"

namespace friends4::bench {

namespace fs = std::filesystem;
using testing::ContainsRegex;

// A project that vendors the stand-in for Google Benchmark. `cost()` is its benchmark's time.
class Vendored : public ProgramTest {
 protected:
  void create(const std::string& targets, const std::string& hash = "sha1") {
    git({"init", "--quiet", "--object-format=" + hash});
    write(".gitignore", "/cache\n/out\n/lib\n");
    write("friends4.json", R"({"target": "speed", "layouts": 4})");
    write("CMakeLists.txt",
          "cmake_minimum_required(VERSION 3.22)\n"
          "set(CMAKE_CXX_COMPILER_FORCED ON)\n"  // This spares each revision a trial build.
          "project(scratch CXX)\n" +
              targets);
    write("benchmark.hpp", support::read_file(FAKES "/library/benchmark.hpp"));
    write("benchmark.cc", support::read_file(FAKES "/library/benchmark.cpp"));
    write("benchmark_runner.cc", "");
    write("main.cpp", R"(#include "benchmark.hpp"
int main(int argc, char** argv) { benchmark::Initialize(&argc, argv); return benchmark::RunSpecifiedBenchmarks(); })");
    name_benchmark("first");
  }

  void name_benchmark(const std::string& name) {
    write("cases.cpp",
          "#include \"benchmark.hpp\"\nint cost();\nstatic benchmark::Registered one(\"" + name +
              "\", cost);\n");
  }

  std::string commit(const std::string& cost) {
    write("cost.cpp", "int spare() { return 1; }\nint more() { return 2; }\nint cost() { return " +
                          cost + "; }\n");
    git({"add", "--all"});
    git({"commit", "--quiet", "--allow-empty", "--message", "cost " + cost});
    return git({"rev-parse", "HEAD"});
  }

  support::Exit bench(std::vector<std::string> arguments,
                      std::map<std::string, std::string> environment = {}) {
    arguments.insert(arguments.begin(), "bench");
    arguments.insert(arguments.end(), {"--seconds", "500", "--json", "out"});
    fs::create_directories(folder / "cache/tmp");
    environment["XDG_CACHE_HOME"] = folder / "cache";
    environment["TMPDIR"] = folder / "cache/tmp";
    support::Exit exit = friends4(arguments, environment);
    EXPECT_TRUE(fs::is_empty(folder / "cache/tmp")) << "It has left files behind.";
    return exit;
  }

  const std::string plain = "add_executable(speed main.cpp cases.cpp cost.cpp benchmark.cc)\n";
};

inline const auto doubled_by_a_worker =
    Exits(1, AllOf(ContainsRegex("first +slower +.100.0%"), Not(HasSubstr("new process"))));

}  // namespace friends4::bench
