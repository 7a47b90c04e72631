"""The games whose stat blocks are read, and the systems that suit their figures."""

from typing import NamedTuple


class Game(NamedTuple):
    title: str
    systems: tuple[str, ...]  # the first is offered to a campaign that plays none of them
    never_read: str


_D20_SYSTEMS = ("save", "track", "injury", "true20")
_D20_REST = "hit points, feats, spells and other special abilities"
_RANKED_REST = "other abilities, feats and powers"

D20_35 = Game("d20 3.5", _D20_SYSTEMS, _D20_REST)
D20_30 = Game("d20 3.0", _D20_SYSTEMS, _D20_REST)
MODERN = Game("d20 Modern", _D20_SYSTEMS, _D20_REST)
PATHFINDER = Game("Pathfinder", _D20_SYSTEMS, _D20_REST)
TRUE20 = Game("True20", ("true20", "track"), _RANKED_REST)
MM1E = Game("Mutants & Masterminds 1e", ("save", "true20", "track"), _RANKED_REST)
MM2E = Game("Mutants & Masterminds 2e", ("save", "true20", "track"), _RANKED_REST)
MM3E = Game("Mutants & Masterminds 3e", ("mm3e",), "other abilities, advantages and powers")
