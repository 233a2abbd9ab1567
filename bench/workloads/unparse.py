"""Parses, copies and prints Python's own modules on many threads, for some minutes."""

import ast
import copy
import pathlib
import time
from concurrent.futures import ThreadPoolExecutor

END = time.monotonic() + 270
MODULES = sorted(pathlib.Path(ast.__file__).parent.glob("*.py"))


def rewrite(path: pathlib.Path) -> None:
    if time.monotonic() < END:
        ast.unparse(copy.deepcopy(ast.parse(path.read_bytes())))


with ThreadPoolExecutor(16) as pool:
    list(pool.map(rewrite, MODULES * 100))
