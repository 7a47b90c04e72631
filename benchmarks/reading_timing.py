"""Times reading and binding attack lines that were never seen before. It runs here, and in a release."""

import asyncio
import json
import random
import sys
import tempfile
import time

from bot.commands import CATALOG, attacks
from bot.game.context import Context
from bot.game.request import Caller, Request
from bot.workers.pool import Workers
from grammar.parser import parse
from tests.support.table import HERE, Table

CAST = """
    character add Knight toughness 6 defense 16
    character add Troll
    character add Ogre
    character add Goblin x6
    weapon add Knight: longsword 1d8+3 hit +7
    weapon add Knight: longbow 1d8+1 hit +12/+7
"""
SHAPES = (
    "{a}d6+{b} lethal vs Ogre",
    "+{b} stun vs Goblin 2 total {c}",
    "{a}d8+{b} sword hit +{c} vs Troll",
    "longsword +{b} to hit flanking vs Ogre total {c}",
    "longsword +{a}d6 fire +{b} damage by Knight vs Troll",
    "longbow full hit +{c} save +{b} vs Goblin 3",
    "2 claws and bite +{b} to hit by Troll vs Knight save +{c}",
    "{a}d6+{b} fire reflex {c} half vs all Goblin",
    "1d6+{b} bite hit +{a} fort {c} or paralysed 1d4 rounds vs Knight",
    "Ogre greatclub power attack 2 hit +{c} vs Knight save +{b}",
)
LINES = 150


async def main(seed):
    pick, command = random.Random(seed), CATALOG.commands["attack"]
    names = getattr(command, "table", None) or command.finder  # as the release calls it
    with tempfile.TemporaryDirectory() as folder:
        async with Table(f"{folder}/game.db", Workers()) as table:
            await table.play(CAST)
            snapshot, costs = await table.store.load(HERE), []
            for shape in SHAPES:
                numbers = pick.sample(
                    [(a, b, c) for a in range(1, 9) for b in range(1, 60) for c in range(9, 30)], LINES
                )
                requests = [Request(HERE, Caller(1), "attack", shape.format(a=a, b=b, c=c)) for a, b, c in numbers]
                contexts = [Context(each, snapshot, table.store, table.dice, {}) for each in requests]
                for index, context in enumerate(contexts):
                    if index == 1:  # the first builds the parser's states
                        started = time.process_time()
                    attacks.bind_attack(context, parse("attack", context.request.text, names(context)))
                costs.append((time.process_time() - started) / (LINES - 1))
    print(json.dumps(costs))


if __name__ == "__main__":
    asyncio.run(main(int(sys.argv[1])))
