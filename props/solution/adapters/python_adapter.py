"""Serves a Python solution. solution.hpp describes the protocol."""

import __future__

import ast
import os
import sys
import traceback
import types


def load(statements: list[types.CodeType], path: str, folder: str) -> types.ModuleType:
    """Runs the user's file with new globals. Modules from its folder are imported afresh too."""
    for name, loaded in list(sys.modules.items()):
        if os.path.dirname(getattr(loaded, "__file__", None) or "") == folder:
            del sys.modules[name]
    module = sys.modules["solution"] = types.ModuleType("solution")
    module.__file__ = path
    for statement in statements:
        try:
            exec(statement, vars(module))
        except (Exception, SystemExit):
            # Once `solution` is defined, ignore errors from the user's own tests or input code.
            if not hasattr(module, "solution"):
                raise
    return module


def serve(fresh: bool, path: str, name: str) -> None:
    """Answers each request. `path` is a UTF-8 copy of the user's file, which is at `name`."""
    folder = sys.path[0] = os.path.dirname(os.path.abspath(name))
    with open(path, encoding="utf-8") as file:
        text = file.read()
    # Compile each statement alone, so that `load` can skip one that fails. They all need the flag
    # of any `from __future__ import annotations`.
    flags = compile(text, name, "exec").co_flags & __future__.annotations.compiler_flag
    statements = [compile(ast.Module([s], []), name, "exec", flags) for s in ast.parse(text).body]
    module = load(statements, name, folder)
    if not callable(getattr(module, "solution", None)):
        sys.exit("no function called solution")
    os.write(4, b"ready\n")
    for line in open(3, encoding="ascii"):
        rows = line.split()
        module = load(statements, name, folder) if fresh else module
        answer = module.solution(len(rows), len(rows[0]), rows)
        text = repr(answer) if isinstance(answer, str) else str(answer)
        os.write(4, text.replace("\n", " ").encode() + b"\n")


try:
    serve(sys.argv[3] == "fresh", sys.argv[1], sys.argv[2])
except Exception as error:
    frames = error.__traceback__  # The adapter's own frames are left out below.
    while frames and frames.tb_frame.f_code.co_filename == __file__:
        frames = frames.tb_next
    traceback.print_exception(type(error), error, frames)
    sys.exit(1)
