"""Serves a Python solution. solution.hpp describes the protocol."""

import os
import sys
import traceback
import types

ANSWERED = 86


def serve(fresh: bool, path: str, name: str) -> None:
    sys.path[0] = os.path.dirname(os.path.abspath(name))
    module = sys.modules["solution"] = types.ModuleType("solution")
    module.__file__ = name
    with open(path, encoding="utf-8") as file:
        exec(compile(file.read(), name, "exec"), vars(module))
    if not callable(getattr(module, "solution", None)):
        sys.exit("no function called solution")
    os.write(4, b"ready\n")
    for line in open(3, encoding="ascii"):
        if fresh and os.fork() != 0:
            status = os.waitstatus_to_exitcode(os.wait()[1])
            if status != ANSWERED:
                os._exit(status if status >= 0 else 128 - status)
            continue
        rows = line.split()
        answer = module.solution(len(rows), len(rows[0]), rows)
        text = repr(answer) if isinstance(answer, str) else str(answer)
        os.write(4, text.replace("\n", " ").encode() + b"\n")
        if fresh:
            os._exit(ANSWERED)


try:
    serve(sys.argv[1] == "fresh", sys.argv[2], sys.argv[3])
except Exception as error:
    frames = error.__traceback__
    while frames and frames.tb_frame.f_code.co_filename == __file__:
        frames = frames.tb_next
    traceback.print_exception(type(error), error, frames)
    sys.exit(1)
