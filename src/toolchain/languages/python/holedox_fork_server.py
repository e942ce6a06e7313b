"""The fork server of a Python script. toolchain/fork_server.rs describes the protocol.

Usage: holedox_fork_server.py SCRIPT DIRECTORY MODULE..., where the file DIRECTORY/N has the text
of mutant N, and the modules are those that SCRIPT may import.
"""

from __future__ import annotations

import atexit
import contextlib
import mmap
import os
import signal
import sys
from types import FrameType
from typing import Any, NoReturn

from holedox_runner import prepare_script

# A traced line takes about as long as this many basic blocks of C, which are the unit of steps.
STEPS_PER_LINE = 50


class Request:
    def __init__(self) -> None:
        numbers = [int(word) for word in os.environ["HOLEDOX_MUTANTS"].split()]
        self.max_step_count, self.timeout_microseconds, self.max_output_length = numbers[:3]
        self.mutant_ids = numbers[3:]


def import_standard_modules(names: list[str], script_path: str) -> None:
    """Imports `names` once for all children. Other modules could read the input as they load."""
    for name in set(names) & set(getattr(sys, "stdlib_module_names", ())):
        if not os.path.exists(os.path.join(os.path.dirname(script_path), f"{name}.py")):
            with contextlib.suppress(ImportError):
                __import__(name)


def run_script(source: str, script_path: str) -> bool:
    """Runs `source` as the main script, and returns whether it exited with status 0."""
    try:
        exec(compile(source, script_path, "exec", dont_inherit=True), prepare_script(script_path))  # noqa: S102
    except SystemExit as exit_request:
        if exit_request.code:
            return False
    if threading := sys.modules.get("threading"):
        threading._shutdown()
    atexit._run_exitfuncs()
    if not sys.stdout.closed:
        sys.stdout.flush()
    return True


def run_child(source: str, script_path: str, request: Request, step_buffer: mmap.mmap) -> NoReturn:
    step_count = 0

    def exit_child(has_succeeded: bool) -> NoReturn:
        step_buffer[:] = step_count.to_bytes(len(step_buffer), "little")
        os._exit(not has_succeeded)

    def count_step(_frame: FrameType, _event: str, _argument: object) -> Any:  # noqa: ANN401
        nonlocal step_count
        step_count += STEPS_PER_LINE
        if step_count > request.max_step_count:
            exit_child(has_succeeded=False)
        return count_step

    signal.setitimer(signal.ITIMER_PROF, request.timeout_microseconds / 1e6)
    os.lseek(0, 0, os.SEEK_SET)
    os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
    # A loop that prints forever then reaches the output limit at once.
    sys.stdout.reconfigure(line_buffering=True)  # type: ignore[union-attr]
    has_succeeded = False
    sys.settrace(count_step)
    try:
        has_succeeded = run_script(source, script_path)
    finally:
        exit_child(has_succeeded)


def run_mutant(source: str, script_path: str, request: Request) -> bytes:
    """Runs `source` in a child, and returns the record of that run."""
    step_buffer = mmap.mmap(-1, 8)
    read_end, write_end = os.pipe()
    child = os.fork()
    if child == 0:
        os.dup2(write_end, 1)
        run_child(source, script_path, request, step_buffer)
    os.close(write_end)
    with open(read_end, "rb") as output_stream:
        output = output_stream.read(request.max_output_length)
    if len(output) == request.max_output_length:
        os.kill(child, signal.SIGKILL)
    _, status, usage = os.wait4(child, 0)
    step_count = int.from_bytes(step_buffer[:], "little")
    microseconds = (usage.ru_utime + usage.ru_stime) * 1e6
    return b"%d %d %d %d\n" % (status != 0, step_count, microseconds, len(output)) + output


def serve_request(script_path: str, mutant_directory: str, *module_names: str) -> None:
    request = Request()
    import_standard_modules(list(module_names), script_path)
    for mutant_id in request.mutant_ids:
        with open(os.path.join(mutant_directory, str(mutant_id)), encoding="utf-8") as file:
            source = file.read()
        os.write(1, run_mutant(source, script_path, request))


if __name__ == "__main__":
    serve_request(*sys.argv[1:])
