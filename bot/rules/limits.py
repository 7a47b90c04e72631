"""The bounds of the game, to which bot/game/bounds.py holds whatever is stored. docs/reference.md has the main ones."""

from grammar import limits

NAME = 64
STAT = limits.STAT
STATS = 60
LEFT_OUT = 50  # powers that one sheet names as not played
MARKS = 10_000  # of one kind
BOXES = 10
CONDITIONS = 20
MODIFIERS = 10  # of one condition
ROUNDS = 10_000
TRIGGER = 100  # characters of what a readied action waits for
LABEL = 100  # characters of what a check is for
WEAPONS = 25
WEAPON_TEXT = 100  # characters of its damage, and of its other words
USES = 1_000  # of one weapon
EFFECTS = 5  # of one attack
HIT_EFFECTS = 40  # with those of its maneuvers
MULTIPLIER = 6  # of a critical
TAGS = 20  # of one attack
HIT_TAGS = 400  # with those of its attacker
LEVEL = 100  # of a buff
SPELL_LEVELS = 9
SWINGS = 20  # of one attacker
TARGETS = 50
CHOICES = 10  # that one question offers
RESULTS = 200  # swings at targets, in one command
CHARACTERS = 500
MACROS = 100  # of one user
CAMPAIGN_MACROS = 2_000
LIBRARY = 100  # characters of one user
OWED = 100
GMS = 20
CAMPAIGNS = 50  # in one channel
FILE_BYTES = 2 * 1024 * 1024
UPLOAD_BYTES = 10 * 1024 * 1024  # of a portfolio, which holds portraits, or of XML


def is_never_negative(stat: str) -> bool:
    return stat in ("hero", "conviction", "impervious", "dr", "regeneration", "defensive roll") or stat[:7] == "resist "


def stat_limit(stat: str) -> int:
    """A Defense may be given as a bonus on 10."""
    return STAT + 10 if stat in ("ac", "defense") else STAT
