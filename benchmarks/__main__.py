"""python -m benchmarks [PART ...], which with none runs them all."""

import importlib
import os
import platform
import sys

PARTS = (
    "dice",
    "reading",
    "odds",
    "imports",
    "starting",
    "service",
    "scale",
    "fight",
    "servers",
    "holding",
    "neighbours",
)

if __name__ == "__main__":
    print(f"{os.cpu_count()} cores, {platform.system()} {platform.machine()}, Python {platform.python_version()}")
    for part in sys.argv[1:] or PARTS:
        print(f"\n== {part}")
        importlib.import_module(f"benchmarks.{part}").main()
