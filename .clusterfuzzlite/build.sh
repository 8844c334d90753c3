#!/usr/bin/env bash
# Run from the project's root, with CXX, CXXFLAGS, LIB_FUZZING_ENGINE and OUT set.
set -euo pipefail
build=$(mktemp -d)
trap 'rm -rf "$build"' EXIT

# The image uses libc++, which has its own switch for assertions.
# The image that runs the fuzzers has no Highway, so the library travels with them.
CXXFLAGS+=" -D_GLIBCXX_ASSERTIONS -D_LIBCPP_HARDENING_MODE=_LIBCPP_HARDENING_MODE_EXTENSIVE" \
  cmake -S . -B "$build" -GNinja -DCMAKE_BUILD_TYPE=Fuzz \
  -DFRIENDS4_PROGRAMS=OFF -DFRIENDS4_FUZZ_ENGINE="$LIB_FUZZING_ENGINE" -DCMAKE_BUILD_RPATH="\$ORIGIN"
cmake --build "$build"
ldd "$build/bin/fuzz-solve" | awk '/libhwy/ {print $3}' | xargs -r cp -t "$OUT"

for program in "$build"/bin/fuzz-*; do
  name=${program##*/fuzz-}
  cp "$program" "$OUT"
  [[ ! -d fuzz/corpus/$name ]] ||
    (cd "fuzz/corpus/$name" && cmake -E tar cf "$OUT/fuzz-${name}_seed_corpus.zip" --format=zip -- *)
  longest_board=$(FRIENDS4_DESCRIBE=1 "$program" -help=1 2>/dev/null | sed -n 's/^takes boards.* //p')
  [[ -z $longest_board ]] ||
    printf '[libfuzzer]\nmax_len = %d\nentropic = 0\n' "$longest_board" >"$OUT/fuzz-$name.options"
  [[ ! -e fuzz/corpus/$name.dict ]] || cp "fuzz/corpus/$name.dict" "$OUT/fuzz-$name.dict"
done
