"""The bounds on what a player may ask for."""

LINE = 1_000
NAME = 64
DICE = 10_000
SIDES = 1_000_000
REPEATS = 100
BRACKETS = 50
MODIFIERS = 10  # each walks the whole pool, so with DICE this bounds the work of a roll
NUMBER = 10**15  # below 2**53, so that every JSON reader keeps a total exact
STAT = 1_000
TARGETS = 50
CHARACTERS = 500
WEAPONS = 25
WEAPON_DAMAGE = 100
EFFECTS = 20
MACROS = 100
PENDING_SAVES = 100
ROUNDS = 10_000
FILE_BYTES = 2 * 1024 * 1024
