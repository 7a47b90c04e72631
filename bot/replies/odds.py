"""Odds, simulations and the fairness test."""

from collections.abc import Sequence
from typing import Any

from bot.odds.fights import ROUND_LIMIT, Sides, best_weapon
from bot.odds.results import AttackOdds, Battles, Estimate, Fights, RollOdds
from bot.odds.statistics import FAIR_SAMPLE, chi_square
from bot.replies.attacks import Declared, damage_line, outcome_label, remark_lines
from bot.replies.characters import brief_state, figures, names_of
from bot.replies.reply import Chart, Picture, Reply, Series
from bot.replies.text import Line, block, bold, code, counted, italic, percent
from bot.rules.character import Character
from bot.rules.systems.base import System
from bot.rules.weapons import weapon_type
from grammar.dice_nodes import Roll
from grammar.prose import listed


def _setting(system: System, declared: Declared, target: Character) -> list[Line]:
    hit, save = declared.attack.hit, declared.attack.blow.save
    extras = (f", hit {hit:+}" if hit is not None else "") + (f", save {save:+}" if save else "")
    lines: list[Line] = [
        [*damage_line(system, declared), extras],
        [f"{figures(target.sheet, working=False)} · {brief_state(system, target, True)}"],
    ]
    if hit is not None and target.sheet.total_defense is None:
        lines.append([italic("With no Defense, the target is always hit.")])
    return lines + remark_lines(system, declared)


def _hits(expected: float | None) -> str:
    return "never" if expected is None else f"{expected:,.2f} hits" if expected else "already"


def _curves(title: str, curves: dict[str, list[float]]) -> Picture | None:
    """A curve ends once it is all but certain, so each is only drawn as far as it was worked out."""
    if not any(any(curve) for curve in curves.values()):
        return None
    longest = max(len(curve) for curve in curves.values() if any(curve))
    series = tuple(Series(name, tuple(curve[:longest])) for name, curve in curves.items())
    alt = "; ".join(f"{each.name}: {', '.join(map(percent, each.values[:12]))}" for each in series)
    return Picture(Chart(title, tuple(str(hits + 1) for hits in range(longest)), series), f"{title}, from 1. {alt}")


def _odds_data(declared: Declared, odds: AttackOdds) -> dict[str, Any]:
    blow = declared.attack.blow
    return {
        "bonus": blow.bonus,
        "type": blow.type,
        "outcomes": odds.outcomes,
        "expected_hits": odds.expected_hits,
        "within": odds.within,
    }


def attack_odds_reply(system: System, declared: Declared, target: Character, odds: AttackOdds) -> Reply:
    rows = (f"{outcome_label(name):<13}{percent(p):>6} {'█' * round(p * 14)}" for name, p in odds.outcomes.items())
    lines = _setting(system, declared, target)
    lines += [[bold("The next attack")], block(rows)]
    for name, expected in odds.expected_hits.items():
        line: Line = [f"Until {name}: ", bold(_hits(expected))]
        if expected:
            steps = [(hits, chance) for hits, chance in enumerate(odds.within[name], 1) if hits in (1, 2, 3, 5, 10)]
            line.append(" on average. Within " + ", ".join(f"{hits}: {percent(chance)}" for hits, chance in steps))
        lines.append(line)
    picture = _curves(f"Chance of being {' or '.join(odds.within)} within N hits", odds.within)
    return Reply(f"Odds against {target.name}", lines, data=_odds_data(declared, odds), picture=picture)


def comparison_reply(
    current: System, attacks: Sequence[tuple[System, Declared]], target: Character, results: Sequence[AttackOdds]
) -> Reply:
    lines: list[Line] = [[figures(target.sheet, working=False)]]
    curves, systems = {}, {}
    for (system, declared), odds in zip(attacks, results, strict=True):
        until = ", ".join(f"{name}: {_hits(expected)}" for name, expected in odds.expected_hits.items())
        lines.append([bold(system.name), " ", *damage_line(system, declared), f" · {until}"])
        first = next(iter(odds.within))
        curves[f"{system.name} ({first})"] = odds.within[first]
        systems[system.name] = _odds_data(declared, odds)
    lines.append([italic("Hits are averages. Each system starts from the damage that the target has in it.")])
    data = systems[current.name] | {"systems": systems}
    picture = _curves("Chance of being down within N hits", curves)
    return Reply(f"{target.name}, under each system", lines, data=data, picture=picture)


def roll_odds_reply(roll: Roll, odds: RollOdds) -> Reply:
    target = roll.options.target
    data = {"mean": odds.mean, "spread": odds.spread, "min": odds.low, "max": odds.high, "explosions": odds.explosions}
    lines: list[Line] = [
        [code(roll.formula)],
        ["Mean ", bold(f"{odds.mean:,.2f}"), f" · spread {odds.spread:,.2f} (standard deviation)"],
        [f"Range {odds.low:,} to {odds.high:,}"],
    ]
    if odds.success is not None:
        data["success"] = odds.success
        lines.append([f"{target} or more: ", bold(percent(odds.success))])
    if odds.explosions:
        cut = f"The tail was cut at {odds.explosions} explosions in a row for each die, and the range ends there."
        lines.append([italic(f"{cut} A longer run is rarer than one in a trillion.")])
    if roll.options.repeats > 1:
        lines.append([italic("These are the odds of each repeat.")])
    labels = tuple(str(bar.low) if bar.low == bar.high else f"{bar.low} to {bar.high}" for bar in odds.histogram)
    chances = tuple(bar.chance for bar in odds.histogram)
    first_success = None if target is None else sum(bar.low < target for bar in odds.histogram)
    chart = Chart("Chance of each total", labels, (Series("chance", chances),), highlight_from=first_success)
    alt = "Chance of each total. " + "; ".join(
        f"{label}: {percent(p)}" for label, p in zip(labels, chances, strict=True)
    )
    title = f"Mean {odds.mean:,.2f}" if odds.success is None else f"{percent(odds.success)} to succeed"
    return Reply(title, lines, data=data, picture=Picture(chart, alt))


def battles_reply(system: System, declared: Declared, target: Character, battles: Battles | None) -> Reply:
    lines, end = _setting(system, declared, target), list(system.milestones)[-1]
    if battles is None:
        lines.append([f"There is no battle to run: {target.name} is either {end} already, or never will be."])
        return Reply("No battle", lines, data={"battles": 0, "per_battle": {"hits": None}})
    figures_ = {"hits": battles.hits} | ({"attacks": battles.attacks} if declared.attack.hit is not None else {})
    rows = [f"{'':<10}{'simulated':>9} {'±95%':>5} {'exact':>7}"]
    rows += [
        f"{name[:11]:<11}{found.mean:>8.3f} {found.margin:.3f} {found.exact:>7.3f}"
        for name, found in (figures_ | battles.marks).items()
        if found.exact
    ]
    total = round(battles.hits.mean * battles.count)
    lines += [[bold("Per battle"), f", until {end}"], block(rows), [f"Total hits: {total:,}"]]
    marked = [f"{round(found.mean * battles.count):,} {name}" for name, found in battles.marks.items() if found.mean]
    lines.append([f"Total marks: {', '.join(marked)}"])
    outright = {}
    for name, found in battles.outright.items():
        count, exact = round(found.mean * battles.count), (found.exact or 0) / (battles.hits.exact or 1)
        outright[name] = {"rolls": count, "share": count / total, "exact": exact}
        label = "Instant deaths" if system.levels[name].dead else f"Rolls that are {name.title()} outright"
        lines.append(
            [f"{label}: {count:,}, or {count / total:.2%} ± {found.margin / battles.hits.mean:.2%} (exact {exact:.2%})"]
        )
    lines.append([italic(f"Add “seed {battles.seed}” to repeat this run.")])
    everything = {"hits": battles.hits, "attacks": battles.attacks} | battles.marks
    data = {
        "battles": battles.count,
        "seed": battles.seed,
        "total_hits": total,
        "per_battle": {name: found.mean for name, found in everything.items()},
        "margins": {name: found.margin for name, found in everything.items()},
        "exact": {name: found.exact for name, found in everything.items()},
        "outright": outright,
    }
    return Reply(f"{counted(battles.count, 'battle')} against {target.name}", lines, data=data)


def _share(found: Estimate) -> str:
    return f"{percent(found.mean)} ± {percent(found.margin)}"


def fights_reply(system: System, sides: Sides, fights: Fights) -> Reply:
    lines: list[Line] = []
    for side, wins in zip(sides, fights.wins, strict=True):
        lines.append([bold(names_of(side)), f": wins {_share(wins)}"])
        for character in side:
            weapon = best_weapon(system, character)
            guessed = " as lethal" if weapon and system.typed_damage and not weapon_type(system, weapon) else ""
            armed = weapon.name + guessed if weapon else "no weapon, so never attacks"
            lines.append([f"{character.name} ({armed}) falls {percent(fights.falls[character.name].mean)}"])
    lines += [
        [f"Rounds: {fights.rounds.mean:.2f} ± {fights.rounds.margin:.2f}"],
        [f"Stalemates: {fights.stalemates:,}, stopped after {ROUND_LIMIT} rounds"],
        [
            italic(
                "Tactics: initiative is rolled, and on its turn each attacks a random standing foe once, with its "
                f"hardest-hitting saved weapon. Whoever is {listed(next(iter(system.milestones.values())), 'or')}, "
                "or knocked out, has fallen. Nobody flees, heals or spends a reroll."
            )
        ],
        [italic(f"± is a 95% interval. Add “seed {fights.seed}” to repeat this run.")],
    ]
    data = {
        "battles": fights.count,
        "seed": fights.seed,
        "wins": [wins.mean for wins in fights.wins],
        "stalemates": fights.stalemates,
        "rounds": fights.rounds.mean,
        "falls": {name: found.mean for name, found in fights.falls.items()},
    }
    return Reply(counted(fights.count, "fight"), lines, data=data)


def fairness_reply(counts: Sequence[int], left_out: bool) -> Reply:
    total = sum(counts)
    data: dict[str, Any] = {"rolls": total, "counts": list(counts), "chi_square": None, "p": None}
    lines: list[Line] = []
    if total < FAIR_SAMPLE:
        title = "Too few to judge"
        lines.append([f"I have rolled {counted(total, 'd20')} here. The test needs at least {FAIR_SAMPLE}."])
    else:
        statistic, chance = chi_square(counts)
        data |= {"chi_square": statistic, "p": chance}
        title = "The dice look fair" if chance >= 0.01 else "The dice look uneven"
        mean = sum(face * count for face, count in enumerate(counts, 1)) / total
        lines += [
            [f"{counted(total, 'd20')}, averaging {mean:.2f}. Fair dice average 10.5."],
            ["Fair dice would be at least this uneven ", bold(percent(chance)), " of the time."],
            [italic(f"Chi-square {statistic:.1f}, with 19 degrees of freedom. Under 1% is called uneven.")],
        ]
    lines.append([italic("Undone rolls count. Entered dice do not." + " Secret dice are left out." * left_out)])
    picture = None
    if total:
        shares = Series("share", tuple(count / total for count in counts))
        chart = Chart("Share of each face", tuple(map(str, range(1, 21))), (shares,), reference=0.05)
        picture = Picture(chart, f"Times rolled, for faces 1 to 20: {', '.join(map(str, counts))}")
    return Reply(title, lines, data=data, picture=picture)
