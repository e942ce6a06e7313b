"""Runs a Python script as it was when holedox read it, so that a later edit has no effect.

Usage: holedox_runner.py SCRIPT COPY, where COPY has the text of SCRIPT. The directory `modules` beside
this file has copies of the imported modules, each under its absolute path.
"""

from __future__ import annotations

import os
import sys

TYPE_CHECKING = False  # Importing `typing` would slow down every run.
if TYPE_CHECKING:
    from importlib.machinery import SourceFileLoader
    from types import CodeType
    from typing import Any

MODULE_DIRECTORY = os.path.join(os.path.dirname(__file__), "modules")


def compile_copy(copy_path: str, original_path: str) -> CodeType:
    with open(copy_path, "rb") as file:
        return compile(file.read(), original_path, "exec", dont_inherit=True)


def redirect_imports() -> None:
    """Makes `import` compile the copy of each module that has one."""
    loader_class = sys.modules["_frozen_importlib_external"].SourceFileLoader
    get_original_code = loader_class.get_code

    def get_code(loader: SourceFileLoader, name: str) -> object:
        copy_path = MODULE_DIRECTORY + os.path.abspath(loader.path)
        if os.path.isfile(copy_path):
            return compile_copy(copy_path, loader.path)
        return get_original_code(loader, name)

    loader_class.get_code = get_code


def prepare_script(script_path: str) -> dict[str, Any]:
    """Sets up the interpreter as `python3 SCRIPT` does, and returns the script's globals."""
    redirect_imports()
    sys.argv = [script_path]
    # With -I or -P, the script's directory is not on the path.
    if sys.path[0] == os.path.dirname(os.path.realpath(__file__)):
        sys.path[0] = os.path.dirname(os.path.realpath(script_path))
    module = sys.modules["__main__"] = type(sys)("__main__")
    vars(module).update(__file__=script_path, __builtins__=sys.modules["builtins"])
    return vars(module)


if __name__ == "__main__":
    script, copy = sys.argv[1:]
    exec(compile_copy(copy, script), prepare_script(script))  # noqa: S102
