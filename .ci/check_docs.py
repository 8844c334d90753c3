#!/usr/bin/env python3
"""Runs the commands of the manual. CONTRIBUTING.md has the rules, under "Checks"."""

import argparse
import functools
import os
import re
import shlex
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
FILE_NAME = re.compile(r"(?://|#) (\w+\.\w+)\n")
MEASURES = re.compile(r"bench|fuzz|props(?! --solution)")
CALL = re.compile(r"(?:\./run|(?<![\w/-])friends4|`(?=(?:solve|bench|props|fuzz) ))([^`|#\n]*)")


@dataclass
class Command:
    text: str
    output: str = ""


def commands_in(language: str, block: str) -> list[Command]:
    if language == "sh":
        return [Command(line) for line in block.splitlines()]
    if language == "console":
        return [Command(*part.split("\n", 1)) for part in re.split(r"(?m)^\$ ", block)[1:]]
    return []


@functools.cache
def help_of(verbs: tuple[str, ...]) -> str:
    program = ROOT / "build/release/bin/friends4"
    return subprocess.check_output([str(program), *verbs, "--help"], text=True)


def unknown_flags(page: str) -> list[str]:
    """Also of the commands that are not run: those in sentences, tables and illustrations."""
    faults = []
    for call in CALL.findall(page):
        words = call.split(" -- ")[0].split()
        verbs: tuple[str, ...] = ()
        for word in words:
            if word.isalpha() and f"\n  {word}  " in help_of(verbs):
                verbs += (word,)
        flags = [word.split("=")[0] for word in words if word.startswith("--")]
        if verbs:
            faults += [f"no {flag} in: {call}" for flag in flags
                       if not re.search(rf"{re.escape(flag)}\s", help_of(verbs))]
    return faults


def run(command: Command, folder: Path) -> list[str]:
    # The page's commands follow one another, so a `cd` must last.
    last = shlex.quote(str(folder / "last-folder"))
    script = f"trap 'pwd >{last}' EXIT; set -o pipefail; cd \"$(cat {last})\"; {command.text}"
    done = subprocess.run(["bash", "-c", script], stdin=subprocess.DEVNULL, capture_output=True,
                          text=True)
    status = 1 if "# exits 1" in command.text else 0
    is_whole = command.output and "...\n" not in command.output
    if done.returncode == status and (not is_whole or done.stdout == command.output):
        return []
    return [f"{command.text}\nexited with {done.returncode}:\n{done.stdout}{done.stderr}"]


def failed_commands(page: str, folder: Path, quick: bool) -> list[str]:
    (folder / "build").mkdir()
    (folder / "last-folder").write_text(str(folder))
    for name in ["run", "docs", "fuzz", "build/release"]:
        (folder / name).symlink_to(ROOT / name)
    faults = []
    for language, block in BLOCK.findall(page):
        if named := FILE_NAME.match(block):
            (folder / named[1]).write_text(block)
        for command in commands_in(language, block):
            # The tests have their own step.
            is_skipped = "# illustration" in command.text or command.text.startswith("./run test")
            if not is_skipped and not (quick and MEASURES.search(command.text)):
                faults += run(command, folder)
    return faults


def main(pages: list[Path], quick: bool) -> int:
    status = 0
    for path in pages or [*sorted(ROOT.glob("*.md")), *sorted(ROOT.glob("docs/*.md"))]:
        page = path.read_text()
        with tempfile.TemporaryDirectory() as folder:
            for fault in unknown_flags(page) + failed_commands(page, Path(folder), quick):
                print(f"{path.name}: {fault}", flush=True)
                status = 1
    return status


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pages", nargs="*", type=Path)
    parser.add_argument("--quick", action="store_true", help="skip what measures or searches")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as cache:
        os.environ["XDG_CACHE_HOME"] = cache
        sys.exit(main(options.pages, options.quick))
