#!/usr/bin/env bash
# Builds our own targets into $OUT, for `friends4 fuzz`. The presets have the flags.
set -euo pipefail
unset CFLAGS CXXFLAGS
read -ra names <<<"${FUZZ_TARGETS:-}"
all=(fuzz/targets/*.cpp) && all=("${all[@]##*/}") && all=("${all[@]%.cpp}")
for name in "${names[@]}"; do [[ -e fuzz/targets/$name.cpp ]] || names=(); done # The caller says so.
((${#names[@]})) || names=("${all[@]}")

declare -A programs
for name in "${names[@]}"; do
  preset=fuzz
  [[ $name != threads* ]] || preset=threads # No program can have two sanitizers of memory.
  if [[ $SANITIZER == coverage ]]; then
    preset=coverage
    ! grep -q '^#include "bench/' "fuzz/targets/$name.cpp" || continue # It never calls the library.
  fi
  programs[$preset]+=" fuzz-$name"
done

for preset in "${!programs[@]}"; do
  read -ra targets <<<"${programs[$preset]}"
  variable=FRIENDS4_OPTION_$preset folder=build/$preset
  option=${!variable:--DFRIENDS4_KERNEL_MACROS=} stamp=$folder/configured-with
  # A read-only checkout is used as it is. A folder from a cache may be from another CPU.
  if [[ -w . ]]; then
    if [[ ! $stamp -nt CMakePresets.json || $(<"$stamp") != "$option" ]]; then
      cmake --preset "$preset" "$option"
      printf %s "$option" >"$stamp"
    fi
    cmake --build "$folder" --target "${targets[@]}"
  fi
  for target in "${targets[@]}"; do ln -s "$(realpath -e "$folder/bin/$target")" "$OUT/"; done
  # For the files of the library that no target calls.
  [[ $preset != coverage ]] || realpath "$folder/core/libfriends4.a" | xargs -d '\n' ln -st "$OUT"
done
