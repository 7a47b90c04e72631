"""One creature's figures. The text is searched by label, so neither its layout nor its line breaks matter."""

import re
from itertools import pairwise

from bot.formats.statblock_attacks import Attacks
from bot.rules import limits
from bot.rules.sheets import Sheet, defense_from
from grammar.refusal import Refusal

_LABELS = (
    "Hit Dice|HD|Initiative|Init|Speed|Spd|Armou?r Class|AC|Defen[cs]es?|Base Attack/Grapple|Base Attack|Base Atk|BAB|"
    "Grapple|Grap|Grp|Special Attacks|Special Qualities|Special Actions|Special Abilities|Atk Options|Full Attack|"
    "Full Atk|Attacks?|Atk|Melee|Ranged|Damage|Space/Reach|Face/Reach|Space|Reach|FS|SA|SQ|Saving Throws|Saves|SV|"
    "Abilities|Skills|Feats|Environment|Organization|Challenge Rating|Treasure|Alignment|Advancement|Level Adjustment|"
    "Spell-Like Abilities|Spells|Statistics|Tactics|Offense|Combat|Senses|Powers|Possessions"
).replace(" ", r"\s")
# With a colon a label can be in any case. Without one it must be capitalised, or "melee" would be a label.
_NOT_A_FEAT = "".join(f"(?<!{word} )" for word in ("Power", "Sneak", "Spring", "Flyby", "Natural", "Whirlwind"))
_NOT_A_RANGE = r"(?!(?:Melee|Ranged)(?i: touch)? ?\()"
_BARE = rf"{_NOT_A_FEAT}{_NOT_A_RANGE}(?:{_LABELS}|hp|STATISTICS|TACTICS|OFFENSE|DEFENSE)\b(?!,)"
LABEL = re.compile(rf"\b(?:(?i:{_LABELS}) ?:|{_BARE})")
_NUMBER = r"[:\s]{1,8}([+-]? ?\d{1,9})(?![\d.]*d\d)"
INITIATIVE = re.compile(rf"(?i)(?<!improved\s)\binit(?:iative)?(?=[:\s]{{1,8}}[+\-0]){_NUMBER}")
FORTITUDE_SAVES = re.compile(rf"(?i)\bfort(?:itude)?{_NUMBER}(?=[^\n]{{0,60}}?\s(?:ref|toughness|will))")
_FORTITUDE = re.compile(rf"(?i)(?<!great )\bfort(?:itude)?{_NUMBER}")
_TOUGHNESS = re.compile(rf"(?i)(?<!impervious )\btoughness{_NUMBER}(?! ?(?:hp|hit points))")


def states_a_save(text: str) -> bool:
    return bool(_FORTITUDE.search(text) or _TOUGHNESS.search(text) or (INITIATIVE.search(text) and "Saves" in text))


def read_figures(block: str, name: str) -> tuple[Sheet, list[str]]:
    """The sheet, and what was left out of it."""
    text = " ".join(block.split())
    sections = _sections(text)
    fort = _number(FORTITUDE_SAVES.search(text) or _FORTITUDE.search(text))
    initiative = _number(INITIATIVE.search(text) or re.search(rf"(?i)(?<!improved )\binit(?:iative)?{_NUMBER}", text))
    # A block with hit points or Armor Class is d20, and any Toughness in it is the feat.
    is_d20 = any(label in ("hit dice", "hd", "hp", "ac", "armor class", "armour class") for label, _ in sections)
    feats = " ".join(body for label, body in sections if label == "feats" and is_d20)
    toughness = None if is_d20 and fort is not None else _number(_TOUGHNESS.search(text.replace(feats, "")))
    attacks = Attacks()
    if toughness is not None:
        attacks.read_ranked(text)
        sheet = _ranked_sheet(text, toughness, fort, initiative or 0, attacks)
    elif fort is not None:
        attacks.read_d20(sections)
        sheet = _d20_sheet(sections, fort, initiative or 0, attacks)
    else:
        raise Refusal(f"{name} has no Fort save and no Toughness, so I cannot work out how it resists damage.")
    missing = [what for what, value in (("initiative", initiative), ("AC or Defense", sheet.defense)) if value is None]
    return sheet, attacks.left_out + [f"{what} (none found)" for what in missing]


def _sections(text: str) -> list[tuple[str, str]]:
    labels = list(LABEL.finditer(text))
    return [
        (label[0].rstrip(" :").lower(), text[label.end() : following.start() if following else None][:1500].strip())
        for label, following in pairwise([*labels, None])
        if label
    ]


def _number(found: re.Match[str] | None) -> int | None:
    if found is None:
        return None
    if abs(value := int(found[1].replace(" ", ""))) > limits.STAT:
        raise Refusal(f"“{found[0]}” is too large: a stat can be at most {limits.STAT:,} in size.")
    return value


def _d20_sheet(sections: list[tuple[str, str]], fort: int, initiative: int, attacks: Attacks) -> Sheet:
    armor = next((body for label, body in sections if re.match("ac|armo|defen", label) and re.match(r"\d", body)), "")
    ac = _number(re.match(r"(\d{1,9})", armor))
    bonuses = armor.partition("(")[2].partition(")")[0]
    flat = re.search(r"(?i)flat[- ]{0,2}footed:? ?(\d{1,9})?", armor)
    if flat:
        dodge = (ac or 0) - (_number(flat) or 0) if flat[1] else 0
    else:  # 3.0 gives no flat-footed AC, only the bonuses that would be lost
        dodge = sum(int(bonus) for bonus in re.findall(r"(?i)\+ ?(\d{1,2}) (?:dex|dodge)", bonuses))
    natural = _number(re.search(r"(?i)([+-] ?\d{1,9}) nat", bonuses)) or 0
    stats = _given(
        {"fort": fort, "ac": ac}, {"natural": natural, "dodge": max(dodge, 0) if ac else 0, "initiative": initiative}
    )
    return Sheet(stats, weapons=attacks.weapons)


def _given(stated: dict[str, int | None], bonuses: dict[str, int | None]) -> dict[str, int]:
    """A bonus of 0 is left off the sheet."""
    return {key: value for key, value in (stated | bonuses).items() if value or (value == 0 and key in stated)}


def _ranked_sheet(text: str, toughness: int, fort: int | None, initiative: int, attacks: Attacks) -> Sheet:
    """True20 and Mutants & Masterminds state Toughness and Defense outright."""
    defense, dodge = None, 0
    if stated := re.search(rf"(?i)\b(?:defen[cs]e|ac){_NUMBER}([^.;]{{0,40}})", text):
        defense = _defense(stated)
        if flat := re.search(r"(?i)([+-]?\d{1,3}) flat|flat-? ?footed:? ([+-]?\d{1,3})", stated[2]):
            dodge = defense - defense_from(int(value := flat[1] or flat[2]), signed=value[0] in "+-")
    elif ranked := re.search(rf"(?i)\bdodge(?:/parry)?{_NUMBER}(?=[^.;]{{0,40}}parry|/)", text):
        defense = defense_from(_number(ranked) or 0, signed=True)  # a rank, with or without its sign
    traits = {
        trait: _number(re.search(rf"(?i)\b{trait}(?: toughness| points)?:? (\d{{1,9}})", text))
        for trait in ("impervious", "hero")
    }
    stats = _given(
        {"toughness": toughness, "fort": fort, "defense": defense},
        {"dodge": max(dodge, 0), "initiative": initiative} | traits,
    )
    return Sheet(stats, ("minion",) if re.search(r"(?i)\bminion\b", text[:100]) else (), weapons=attacks.weapons)


def _defense(stated: re.Match[str]) -> int:
    return defense_from(_number(stated) or 0, signed=stated[1][0] in "+-")
