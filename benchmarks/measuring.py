import statistics
import time


def seconds(work):
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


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
