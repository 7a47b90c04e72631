"""Times a roller. Run as a script, it times the d20 package, in the environment that holds it."""

import json
import sys
import time

EXPRESSIONS = ("1d20+5", "4d6+2", "4d6kh3", "8d6+1d8+4", "100d6")
ROLLS = 2_000


def rates(roll, round_number):
    """Rolls a second for each expression: repeated, and then made fresh by adding a number never used before."""
    found = []
    for expression in EXPRESSIONS:
        fresh = [f"{expression}+{round_number * ROLLS + number}" for number in range(ROLLS)]
        for texts in ([expression] * ROLLS, fresh):
            roll(expression)
            started = time.perf_counter()
            for text in texts:
                roll(text)
            found.append(ROLLS / (time.perf_counter() - started))
    return found


if __name__ == "__main__":
    import d20

    print(json.dumps(rates(lambda text: d20.roll(text).total, int(sys.argv[1]))))
