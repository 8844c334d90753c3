"""Serves a Python solution. solution.hpp describes the protocol."""

import os
import sys
import traceback
import types


def load(code: types.CodeType, folder: str) -> types.ModuleType:
    """Runs the file, and those beside it that it imports, with new globals."""
    for name, loaded in list(sys.modules.items()):
        if os.path.dirname(getattr(loaded, "__file__", None) or "") == folder:
            del sys.modules[name]
    module = sys.modules["solution"] = types.ModuleType("solution")
    module.__file__ = code.co_filename
    exec(code, vars(module))
    return module


def serve(fresh: bool, path: str, name: str) -> None:
    folder = sys.path[0] = os.path.dirname(os.path.abspath(name))
    with open(path, encoding="utf-8") as file:
        code = compile(file.read(), name, "exec")
    module = load(code, folder)
    if not callable(getattr(module, "solution", None)):
        sys.exit("no function called solution")
    os.write(4, b"ready\n")
    for line in open(3, encoding="ascii"):
        rows = line.split()
        answer = (load(code, folder) if fresh else module).solution(len(rows), len(rows[0]), rows)
        text = repr(answer) if isinstance(answer, str) else str(answer)
        os.write(4, text.replace("\n", " ").encode() + b"\n")


try:
    serve(sys.argv[1] == "fresh", sys.argv[2], sys.argv[3])
except Exception as error:
    frames = error.__traceback__
    while frames and frames.tb_frame.f_code.co_filename == __file__:
        frames = frames.tb_next
    traceback.print_exception(type(error), error, frames)
    sys.exit(1)
