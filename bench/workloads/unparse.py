"""Parses, copies and prints Python's own modules on many threads, for a minute."""

import ast
import copy
import pathlib
import time
from concurrent.futures import ThreadPoolExecutor

END = time.monotonic() + 60
MODULES = sorted(pathlib.Path(ast.__file__).parent.glob("*.py"))


def rewrite(path: pathlib.Path) -> None:
    if time.monotonic() < END:
        ast.unparse(copy.deepcopy(ast.parse(path.read_bytes())))


with ThreadPoolExecutor(16) as pool:
    list(pool.map(rewrite, MODULES * 100))
