"""Format 1 of the campaign file, which is checked as it stands and then upgraded."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field

from bot.formats.file_models import FileCampaign, FileCount, FileSystem, FileUser, validated
from bot.rules import limits
from bot.rules.attacks import DamageType
from bot.rulesets import ruleset_for, title_of
from bot.upgrades import format1
from grammar.prose import cited
from grammar.refusal import Refusal

_AttackTraits = dict[Literal["penetrating"], int]


class _Weapon(BaseModel):
    name: str
    damage: str
    type: DamageType | None = None
    hit: int | None = None
    traits: _AttackTraits = {}


class _Effect(BaseModel):
    name: str
    rounds: FileCount | None = None
    anchor: tuple[int, int, int] | None = None
    system: FileSystem | None = None
    own_turn: bool = False


class _Character(BaseModel):
    name: str
    toughness: int | None = None
    fort: int | None = None
    natural: int = 0
    ac: int | None = None
    defense: int | None = None
    dodge: int = 0
    initiative: int = 0
    traits: dict[Literal["impervious", "hero", "minion"], FileCount] = {}
    weapons: list[_Weapon] = []
    owner: FileUser | None = None
    hidden: bool = False
    offstage: bool = False
    damage: dict[FileSystem, dict[str, FileCount]] = {}
    effects: list[_Effect] = []


class _PendingSave(BaseModel):
    target: str
    bonus: int
    type: DamageType | None = None
    save: int = 0
    traits: _AttackTraits = {}
    attacker: str | None = None
    secret: bool = False


class _Campaign(FileCampaign):
    characters: Annotated[list[_Character], Field(max_length=limits.CHARACTERS)]
    pending_saves: list[_PendingSave] = []


def upgraded(document: dict[str, Any]) -> dict[str, Any]:
    old = validated(_Campaign, document).model_dump(mode="json")
    cast = format1.renamed(old["characters"])
    names = {before["name"]: after["name"] for before, after in zip(old["characters"], cast, strict=True)}

    def renamed(name: str | None) -> str | None:
        return names.get(name or "", name)

    if fight := old["initiative"]:
        fight["turn"] = renamed(fight["turn"])
        fight["order"] = [seat | {"character": renamed(seat["character"])} for seat in fight["order"]]
    waiting = [
        {"target": renamed(save["target"]), "task": format1.blow(save), "attacker": renamed(save["attacker"])}
        | {"secret": save["secret"], "batch": place}
        for place, save in enumerate(old.pop("pending_saves"))
    ]
    characters = [_character(each) | {"name": each["name"]} for each in cast]
    return old | {"characters": characters, "waiting": waiting}


def _character(old: dict[str, Any]) -> dict[str, Any]:
    for system, marks in old["damage"].items():
        if stray := next((level for level in marks if level not in ruleset_for(system).levels), None):
            raise Refusal(
                f"{cited(old['name'])} has damage called {cited(stray)}, which {title_of(system)} does not have."
            )
    roles = {key: old[key] for key in ("owner", "hidden", "offstage")}
    return format1.sheet(old) | roles | {"conditions": format1.conditions(old)}
