"""A process that has imported the bot and built its grammar and systems, and forks a program for each line of input.

That is nine tenths of a start. The fork holds no database, no socket and no setting, so all the rest of its start is
real. Its parent leaves its pid, and then its exit code, in files of the program's folder.
"""

import gc
import json
import os
import signal
import sys
from pathlib import Path

import bot.cli
import bot.service.doctor
import bot.service.serving  # noqa: F401
from bot.rulesets import built_in
from bot.rulesets.vocabulary import lexicon_of
from grammar.parser import warm_up
from tests.support import launch


def _leave(folder, name, number):
    Path(folder, "partial").write_text(str(number))
    Path(folder, "partial").rename(Path(folder, name))


def _next_request():
    """Returns only in the program's own process."""
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)  # so that nobody need wait for the parents
    for request in map(json.loads, sys.stdin):
        if os.fork():
            continue
        signal.signal(signal.SIGCHLD, signal.SIG_DFL)
        if not (pid := os.fork()):
            return request
        _leave(request["folder"], "pid", pid)
        _leave(request["folder"], "code", os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]))
        os._exit(0)
    sys.exit()


def main():
    warm_up()
    for system in built_in():
        lexicon_of(system)
    gc.freeze()
    request = _next_request()
    os.chdir(request["folder"])
    os.environ.clear()
    os.environ.update(request["environment"])
    with Path(os.devnull).open() as nothing, Path(request["log"]).open("a") as log:
        for file, number in ((nothing, 0), (log, 1), (log, 2)):
            os.dup2(file.fileno(), number)
    launch.run(*request["arguments"])


if __name__ == "__main__":
    main()
