import compileall
import statistics
import subprocess
import tempfile
import time
from contextlib import contextmanager

RELEASE = "faeded2"


def seconds(work):
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


@contextmanager
def checked_out(commit):
    """A folder with the program as it was then, taken from git and compiled."""
    with tempfile.TemporaryDirectory() as folder:
        archive = subprocess.check_output(["git", "archive", commit, "bot", "grammar", "tests/support"])
        subprocess.run(["tar", "-x", "-C", folder], input=archive, check=True)
        compileall.compile_dir(folder, quiet=1)
        yield folder


def medians(rounds):
    """The median of each column. Peers take turns within a round, so that drift in the machine hits both alike."""
    return [statistics.median(column) for column in zip(*rounds, strict=True)]


def report(what, detail, ratio, *, at_least=None, at_most=None):
    goal = ""
    if at_least is not None:
        goal = f"goal at least {at_least}: {'met' if ratio >= at_least else 'MISSED'}"
    elif at_most is not None:
        goal = f"goal at most {at_most}: {'met' if ratio <= at_most else 'MISSED'}"
    print(f"{what:<44} {detail:<36} {ratio:7.2f}x  {goal}", flush=True)
