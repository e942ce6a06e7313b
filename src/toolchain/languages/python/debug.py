"""Starts pdb on a script that reads its input from a file, so that stdin stays with pdb.

Usage: debug.py INPUT SCRIPT COPY, where COPY has the text of SCRIPT.
"""

import os
import pdb  # noqa: T100
import sys
import traceback

from holedox_runner import compile_copy, prepare_script

input_path, script_path, copy_path = sys.argv[1:]
with open(os.dup(0)) as terminal:
    os.dup2(os.open(input_path, os.O_RDONLY), 0)
    debugger = pdb.Pdb(stdin=terminal, stdout=sys.stdout)
    try:
        debugger.run(compile_copy(copy_path, script_path), prepare_script(script_path))
    except Exception as error:  # noqa: BLE001
        traceback.print_exc()
        debugger.reset()
        debugger.interaction(None, error.__traceback__)
