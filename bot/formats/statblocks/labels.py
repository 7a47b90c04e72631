"""The labels of each family of layouts. A figure is taken only from the text under its own label."""

import re

from bot.formats.statblocks.scanning import label_groups

_D20 = label_groups(
    dice="Hit Dice|HD",
    hp="Hit Points|hp|HP",
    initiative="Initiative|Init",
    armor="Armou?r Class|AC",
    defense="Defen[cs]e|DEFENSE",
    base="Base Attack ?/ ?Grapple|Base Attack(?: Bonus)?|Base Atk|BAB|Atk Options|Attack Options".replace(" ?", r"\s?"),
    special="Special Attacks?|SA",
    qualities=r"Special Qualit\w+|Defensive Abilities|Weaknesses|SQ",
    full="Full Attacks?|Full Atk",
    attack="Attacks?|Atk",
    melee="Melee(?: weapon(?= [+A-Z]))?",
    ranged="Ranged(?: weapon(?= [+A-Z]))?",
    damage=r"Damage(?!\s[Rr]educ)",
    saves=r"Saving Throws|Saves|SV|Fort(?:itude)?(?=:?\s?[+-]?\d)",
    skills="Skills(?: and Feats)?",
    feats="(?:Epic )?Feats",
    aura="Aura(?! of)",
    senses="Senses",
    rating="Challenge Ratings?",
    other="Speed|Spd|Grapple|Grap|Grp|CMB|CMD|(?:Fighting )?Space/Reach|Face/Reach|Space|Reach|Face|FS|AL|"
    "Special Actions|"
    "Special Abilities|SPECIAL ABILITIES|Abilities|Environment|Climate/Terrain|Organization|"
    r"(?:(?<=\n)[A-Z][a-z]+ )?(?:Spell-Like Abilities|Spells Known|Spells Prepared)|"
    "Treasure|Alignment|Advancement|Level Adjustment|Statistics|STATISTICS|Tactics|"
    "TACTICS|Offense|OFFENSE|Ecology|ECOLOGY|Combat Gear|Languages|Possessions|Action Points|"
    r"Massive Damage Threshold|(?:Racial )?Modifiers",
)
_NOT_A_FEAT = "".join(
    rf"(?<!{word}\s)" for word in ("Power", "Sneak", "Spring", "Flyby", "Natural", "Whirlwind", "Improved", "Superior")
)
# With a colon a label can be in any case. Without one it must be capitalised, or "melee" would be a label.
# The last words of a line, as in "spell-like abilities", do not share the colon of the next line's label.
_COLON_OR_CAPITAL = r"(?!(?-i:[a-z][a-z ]{2,30}\n[A-Z]))(?=[A-Za-z/\s]{2,30}:|(?-i:[A-Z]|hp))"
_NOT_A_RANGE = r"(?!(?:Melee|Ranged)(?:\stouch)?\s?\()(?!(?<=\d\s)(?:Melee|Ranged)\s*(?:[,;]|or\b|and\b|touch|Damage:))"
_ITS_OWN = rf"(?:(?=Special\s)|(?<=\n)(?=[\w /]{{2,30}}:)|{_NOT_A_FEAT})"  # the field before may end in "whirlwind"
D20_LABELS = re.compile(rf"(?i)\b{_COLON_OR_CAPITAL}{_ITS_OWN}{_NOT_A_RANGE}(?:{_D20})\b(?!,)")

# In the games that state Toughness, powers are named like stats. A heading stands alone or has a colon.
_SECTIONS = label_groups(
    powers="Powers?|Equipment|Devices?|Traits",
    feats="Feats|Advantages",
    skills="Skills",
    offense="Offen[cs]e|Combat|Attacks",
    defenses="Defen[cs]es?|Saving Throws|Saves",
    other="Abilities|Options|Complications|Drawbacks|Languages|Background|Notes|Trade-?offs?|Costs?|"
    "(?:Power |Character )?(?:Points?|Point Totals?)|Totals?",
)
_NOT_A_SKILL = r"(?<!close\s)(?<!ranged\s)(?<!enhanced\s)(?<!all\s)"
_BARE_HEADING = r"(?=(?-i:(?:Powers|Traits|Feats|Advantages|Skills|Offense) [A-Z]))(?<![a-z]{3}ed )"
SECTIONS = re.compile(
    rf"(?im)(?:^[ \t]*(?=[a-z -]+$)|\b{_NOT_A_SKILL}(?=(?:saving\s)?[a-z -]{{4,24}}:)"
    rf"|\b(?=(?-i:[A-Z]{{5}}))|\b{_BARE_HEADING})"
    rf"(?:{_SECTIONS})(?=[ \t]*(?::|$)|(?<=(?-i:[A-Z]))\s+[a-z]|(?<=[se]) (?-i:[A-Z]))"
)

_COMBAT = label_groups(
    base="Base (?:Attack|Combat)(?: Bonus)?|Grapple|Knockback|Speed|Spd",
    attack="Attack Bonus|Attacks?|Atk",
    damage=r"(?<!SV\s)(?<!SV:\s)(?<!Saves:\s)(?:Damage|Dmg)",
    defense="(?:Defen[cs]e:? )?Dodge/Parry|Defen[cs]e|Def|AC",
    initiative="Initiative|Init",
    saves="Toughness|Tough|Tou|Fortitude|Fort|Reflex|Ref|Will|Dodge|Parry",
)
COMBAT_LABELS = re.compile(rf"(?i)\b{_NOT_A_FEAT}(?:{_COMBAT})(?=\s*:|\s*[+-]|\s+\d)|\b(?P<other>SV|SQ)\b")
