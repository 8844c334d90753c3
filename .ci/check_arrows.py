#!/usr/bin/env python3
"""Fails on an include that goes against the arrows that CONTRIBUTING.md draws."""

import re
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
FOLDERS = ["core", "props", "fuzz", "bench"]
KNOW_NO_BOARDS = ("bench/commands", "bench/measure", "bench/report", "bench/run", "bench/stats",
                  "core/project", "core/support", "fuzz/commands", "fuzz/engine")


def read_arrows() -> dict[str, set[str]]:
    """Each part with all that it reaches, directly or through others."""
    reach: dict[str, set[str]] = {}
    drawing = (ROOT / "CONTRIBUTING.md").read_text()
    for start, ends in re.findall(r"^ *(\S+) -[-.]-?> (.+)$", drawing, re.MULTILINE):
        for end in ends.split(" & "):
            reach.setdefault(start, {start}).add(end)
            reach.setdefault(end, {end})
    for middle in reach:
        for start in reach:
            if middle in reach[start]:
                reach[start] |= reach[middle]
    for start in reach:
        if any(start in reach[end] for end in reach[start] - {start}):
            sys.exit(f"CONTRIBUTING.md: the arrows go round in a circle through {start}")
        if start.startswith(KNOW_NO_BOARDS):
            for end in reach[start]:
                if not end.startswith(KNOW_NO_BOARDS):
                    sys.exit(f"CONTRIBUTING.md: {start} must not reach the puzzle's {end}")
    return reach


def included_files(file: Path) -> list[tuple[int, str]]:
    found: list[tuple[int, Path]] = []
    for number, line in enumerate(file.read_text().splitlines(), 1):
        if match := re.match(r'\s*#\s*include\s*["<](.+?)[">]', line):
            places = [folder / match[1] for folder in (file.parent, ROOT, ROOT / "core/include")]
            found += [(number, place.resolve()) for place in places if place.is_file()][:1]
    # The reader's public header, and the one that gathers all, belong to the text.
    return [
        (number, re.sub(r"include/friends4/(text|friends4)\.hpp", r"src/text/\1.hpp",
                        str(place.relative_to(ROOT))))
        for number, place in found
    ]


def main() -> int:
    reach = read_arrows()

    def part_of(path: str) -> str:
        return max((part for part in reach if f"{path}/".startswith(f"{part}/")), key=len)

    wrong = 0
    for file in (file for folder in FOLDERS for file in (ROOT / folder).rglob("*.[ch]pp")):
        path = str(file.relative_to(ROOT))
        if "/tests/" in path or file.name in ("friends4.hpp", "text.hpp"):
            continue
        for number, included in included_files(file):
            if part_of(included) not in reach[part_of(path)]:
                print(f"{path}:{number}: no arrow goes from {part_of(path)} to {included}")
                wrong = 1
    return wrong


sys.exit(main())
