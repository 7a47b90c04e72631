"""The bounds of a rule file, which keep every command quick. docs/rule-files.md lists them."""

FILE_BYTES = 256 * 1024
DATA_BYTES = 96 * 1024  # as JSON, with what it extends
BANDS = 8
LEVELS = 20
CONDITIONS = 200
TRAITS = 120  # and as many maneuvers, and as many effects
SPELLS = 200
SCALE = 400  # percent
OPTIONS = 12
NUMBER = 100
WORD = 24  # characters of a name
SENTENCE = 300
