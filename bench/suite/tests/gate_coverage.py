"""Fails unless the benchmarks that friends4.json selects call every function of the fast kernels.

Usage: gate_coverage.py PROGRAM FOLDER_OF_ITS_OBJECTS FRIENDS4_JSON
"""
import collections
import json
import pathlib
import re
import subprocess
import sys

# One function may be several paths, by its template arguments.
PATHS = [r"Lanes<2, 8>::play\(", r"Rows::load<true>", r"Rows::load<false>",
         r"transpose<false, 8", r"transpose<false, 16", r"Rows::play<.*Palette<2>",
         r"Words<2>::pack<.*Palette", r"Bitplanes<2>::pack<.*Palette"]
PATHS += [rf"Lanes<{planes}, 32>::pack<.*Palette" for planes in (1, 2, 3)]
PATHS += [path.format(planes) for planes in (1, 2, 3, 5) for path in (
    "Lanes<{}, 32>::play", "Rows::play<.*LowBits<{}>", "Words<{}>::play", "Bitplanes<{}>::play")]
EXCUSED = r"_builds\("  # These only list what there is.


def calls_by_function(program, objects, settings):
    for old in objects.rglob("*.gcda"):
        old.unlink()
    subprocess.run([program, "--benchmark_min_time=0.01",
                    "--benchmark_filter=" + settings["filter"].replace("|^batch-on-2/", "")],
                   check=True, capture_output=True)
    reports = subprocess.run(["gcov", "--json-format", "--stdout", *objects.rglob("*.gcda")],
                             check=True, capture_output=True, text=True).stdout
    for report in reports.splitlines():
        for file in json.loads(report)["files"]:
            if "core/src/representations/" in file["file"]:
                for each in file["functions"]:
                    place = f"{pathlib.Path(file['file']).name}:{each['start_line']}"
                    yield place, each["demangled_name"], each["execution_count"]


def main(program, objects, settings):
    if " avx2 " not in pathlib.Path("/proc/cpuinfo").read_text():
        return 77
    functions = list(calls_by_function(program, pathlib.Path(objects),
                                       json.loads(pathlib.Path(settings).read_text())))
    calls = collections.Counter()
    for place, name, count in functions:
        calls[place] += count
    missed = {place: name for place, name, _ in functions
              if not calls[place] and not re.search(EXCUSED, name)}
    missed |= {path: "no such call" for path in PATHS
               if not any(count and re.search(path, name) for _, name, count in functions)}
    for place, name in missed.items():
        print(f"No benchmark of the gate reaches {place}: {name}")
    print(f"Reached {sum(count > 0 for count in calls.values())} of {len(calls)} functions")
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
