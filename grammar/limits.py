"""The bounds on a line, and on the dice in it."""

LINE = 1_000
PARTS = 60  # of one swing: each is weighed against its neighbours
DICE = 10_000
SIDES = 1_000_000
REPEATS = 100
ROLLS = 10  # in one line, with semicolons between them
BRACKETS = 50
MODIFIERS = 10  # each walks the whole pool, so with DICE this bounds the work of a roll
STAT = 1_000  # a stat, a modifier, a DC or a rank
NUMBER = 10**15  # below 2**53, so that every JSON reader keeps a total exact
