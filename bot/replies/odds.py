"""Exact odds, and simulated battles and fights."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from bot.odds.fights import ROUND_LIMIT, Sides
from bot.odds.results import AttackOdds, Battles, Estimate, Fights, RollOdds
from bot.odds.statistics import proportion
from bot.replies.action_result import declared_data, outcome_label
from bot.replies.characters import brief_state
from bot.replies.reply import Chart, Picture, Reply, Series
from bot.replies.sheets import figures
from bot.replies.text import Line, block, bold, code, counted, italic, percent
from bot.replies.viewer import GM_VIEW
from bot.replies.weapons import attack_figures, conversion_remark, reach_remark
from bot.replies.working import terms_text
from bot.rules.actions import Action, after_swinging
from bot.rules.attempts import hit_figures
from bot.rules.characters import Character
from bot.rules.matchups import matched, sides
from bot.rules.modifiers import sum_of
from bot.rules.pending import AttackAttempt
from bot.rules.ruleset import Ruleset
from bot.rules.teams import team_bonuses
from bot.rules.ties import spent
from bot.rulesets import title_of
from grammar.dice_nodes import Roll
from grammar.prose import listed

_FIRST_STRIKES_ONLY = "“Until” counts no recoil and no second strike. A simulated fight counts both."


class Contest(NamedTuple):
    """An action that is asked about, under one ruleset."""

    ruleset: Ruleset
    actions: list[Action]
    target: Character
    remarks: Sequence[str] = ()

    @property
    def swings(self) -> list[tuple[Character | None, AttackAttempt]]:
        return [(action.attacker, swing) for action in self.actions for swing in action.swings]


def _kinds_of_swing(contest: Contest) -> list[list[tuple[AttackAttempt, Character | None, Character]]]:
    """Those that are alike, each with its two sides less what the earlier swings have used up."""
    ruleset, target = contest.ruleset, contest.target
    kinds: dict[object, list[tuple[AttackAttempt, Character | None, Character]]] = {}
    for attacker, swings in contest.actions:
        for swing in swings:
            key = swing, attacker and attacker.conditions, target.conditions
            kinds.setdefault(key, []).append((swing, attacker, target))
            target = spent(ruleset, target, [attacker.id if attacker else None], sides(swing)[1])
            attacker = attacker and after_swinging(ruleset, attacker, swing, [target])
    return list(kinds.values())


def contest_lines(contest: Contest) -> list[Line]:
    ruleset, target, lines, remarks = contest.ruleset, contest.target, list[Line](), list(contest.remarks)
    swings = dict.fromkeys(swing for _, swing in contest.swings)
    for alike in _kinds_of_swing(contest)[:6]:
        (swing, swinger, foe), count = alike[0], len(alike)
        made, attacker, met, _ = matched(ruleset, swing, swinger, foe)
        first, *others = attack_figures(ruleset, made, attacker, met)
        aim = hit_figures(ruleset, made, attacker, met)
        extras = f", hit {swing.hit:+}{terms_text(aim[0][1:])} vs Defense {sum_of(aim[1])}" if aim else ""
        extras += f", save {swing.save:+}" if swing.save else ""
        lines += [[f"{count} × " * (count > 1), *first, extras], *others]
        remarks += ["With no Defense, the target is always hit."] * (made.hit is not None and not aim)
        remarks += reach_remark(ruleset, swing, swinger, target)
    lines.append([f"{figures(ruleset, target.sheet)} · {brief_state(ruleset, target, GM_VIEW)}"])
    remarks += conversion_remark(ruleset, swings)
    if target.sheet.stats.get("regeneration"):
        remarks.append("Regeneration between attacks is not counted. A simulated fight counts it.")
    poisons = (getattr(each, "later", None) for swing in swings for each in swing.attack.effects)
    remarks += ["A poison's second save is not counted. A simulated fight counts it."] * any(poisons)
    return lines + [[italic(remark)] for remark in dict.fromkeys(remarks)]


def _expected(odds: AttackOdds, milestone: str) -> str:
    expected = (odds.expected_hits if odds.unit == "hit" else odds.expected_actions)[milestone]
    return "never" if expected is None else f"{expected:,.2f} {odds.unit}s" if expected else "already"


def _curves(title: str, curves: dict[str, list[float]]) -> Picture | None:
    """A curve ends once it is all but certain, so each is only drawn as far as it was worked out."""
    if not any(any(curve) for curve in curves.values()):
        return None
    longest = max(len(curve) for curve in curves.values() if any(curve))
    series = tuple(Series(name, tuple(curve[:longest])) for name, curve in curves.items())
    alt = "; ".join(f"{each.name}: {', '.join(map(percent, each.values[:12]))}" for each in series)
    return Picture(Chart(title, tuple(str(hits + 1) for hits in range(longest)), series), f"{title}, from 1. {alt}")


def _odds_data(contest: Contest, odds: AttackOdds) -> dict[str, Any]:
    attacker, swing = contest.swings[0]
    return declared_data(contest.ruleset, swing, attacker) | {
        "outcomes": odds.outcomes,
        "conditions": odds.conditions,
        "expected_hits": odds.expected_hits,
        "expected_actions": odds.expected_actions,
        "within": odds.within,
        **{key: each for key in ("recoil", "with_second_strike") if (each := getattr(odds, key))},
    }


def _bars(chances: Mapping[str, float]) -> Line:
    width = max(13, *(len(name) + 1 for name in chances))
    return block(f"{outcome_label(name):<{width}}{percent(p):>6} {'█' * round(p * 14)}" for name, p in chances.items())


def attack_odds_reply(contest: Contest, odds: AttackOdds) -> Reply:
    lines = contest_lines(contest)
    lines += [
        [bold("The next attack" if odds.unit == "hit" else "The worst result of the next action")],
        _bars(odds.outcomes),
    ]
    more = {
        "What its effects leave": odds.conditions,
        "What one swing's impact does to the attacker": odds.recoil,
        "The worse of one swing and its second strike": odds.with_second_strike,
    }
    for title, chances in more.items():
        lines += [[bold(title)], _bars(chances)] if chances else []
    for name, expected in odds.expected_hits.items():
        line: Line = [f"Until {name}: ", bold(_expected(odds, name))]
        if expected:
            steps = [(count, chance) for count, chance in enumerate(odds.within[name], 1) if count in (1, 2, 3, 5, 10)]
            line.append(" on average. Within " + ", ".join(f"{count}: {percent(chance)}" for count, chance in steps))
        lines.append(line)
    if odds.expected_hits and (odds.recoil or odds.with_second_strike):
        lines.append([italic(_FIRST_STRIKES_ONLY)])
    is_a_team = team_bonuses(contest.ruleset, contest.swings[0][1])
    if not (odds.expected_hits or is_a_team) and any(swing.attack.damage for _, swing in contest.swings):
        lines.append([italic("Later attacks have too many courses to work out. /simulate can play a whole fight.")])
    picture = _curves(f"Chance of being {' or '.join(odds.within)} within N {odds.unit}s", odds.within)
    return Reply(f"Odds against {contest.target.name}", lines, data=_odds_data(contest, odds), picture=picture)


def until_words(odds: AttackOdds) -> str:
    return ", ".join(f"{milestone}: {_expected(odds, milestone)}" for milestone in odds.within)


def comparison_reply(
    current: Ruleset, names: Sequence[str], contests: Sequence[Contest], results: Mapping[str, AttackOdds]
) -> Reply:
    """Of the systems in `names`, those that can play the attack have a contest."""
    target, curves, systems = contests[0].target, {}, {}
    lines: list[Line] = [[figures(current, target.sheet)]]
    playing = {each.ruleset.name: each for each in contests}
    for name, odds in results.items():
        contest = playing[name]
        (attacker, swing), first, until = contest.swings[0], next(iter(odds.within)), until_words(odds)
        title = contest.ruleset.title
        lines.append([bold(f"{title}:"), " ", *attack_figures(contest.ruleset, swing, attacker)[0][1:], f" · {until}"])
        curves[f"{title} ({first})"] = odds.within[first]
        systems[name] = _odds_data(contest, odds)
    lines.append([italic("These are averages. Each system starts from the damage that the target has in it.")])
    if others := [title_of(name) for name in names if name not in playing]:
        lines.append([italic(f"That attack cannot be played in {listed(others, 'or')}.")])
    if too_large := [each.ruleset.title for name, each in playing.items() if name not in results]:
        lines.append([italic(f"It has too many possible courses to compare in {listed(too_large, 'or')}.")])
    picture = _curves(f"Chance of being down within N {results[current.name].unit}s", curves)
    return Reply(
        f"{target.name}, under each system", lines, data=systems[current.name] | {"systems": systems}, picture=picture
    )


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


def battles_reply(contest: Contest, battles: Battles | None) -> Reply:
    ruleset, target = contest.ruleset, contest.target
    lines, end = contest_lines(contest), list(ruleset.milestones)[-1]
    if battles is None:
        lines.append([f"There is no battle to run: {target.name} is either {end} already, or never will be."])
        return Reply("No battle", lines, data={"battles": 0, "per_battle": {"hits": None}})
    swings = {"hits": battles.hits} | ({"attacks": battles.attacks} if battles.attacks.mean > battles.hits.mean else {})
    rows = [f"{'':<10}{'simulated':>9} {'±95%':>5} {'exact':>7}"]
    rows += [
        f"{name[:11]:<11}{found.mean:>8.3f} {found.margin:.3f} {found.exact:>7.3f}"
        for name, found in (swings | battles.marks).items()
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
        label = "Instant deaths" if "dead" in ruleset.levels[name].flags else f"Rolls that are {name.title()} outright"
        margin = proportion(count, total).margin
        lines.append([f"{label}: {count:,}, or {count / total:.2%} ± {margin:.2%} (exact {exact:.2%})"])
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


def fights_reply(ruleset: Ruleset, sides: Sides, fights: Fights) -> Reply:
    lines: list[Line] = [["I stopped there, to answer in time."]] if fights.ran_out_of_time else []
    again = f"battles {fights.count} " * fights.ran_out_of_time + f"seed {fights.seed}"
    for side, wins in zip(sides, fights.wins, strict=True):
        lines.append([bold(GM_VIEW.names(side)), f": wins {_share(wins)}"])
        for character in side:
            tactic = fights.tactics[character.name]
            armed = tactic.name + " as lethal" * tactic.guessed_type if tactic else "no weapon, so never attacks"
            lines.append([f"{character.name} ({armed}) falls {percent(fights.falls[character.name].mean)}"])
    lines += [
        [f"Rounds: {fights.rounds.mean:.2f} ± {fights.rounds.margin:.2f}"],
        [f"Stalemates: {fights.stalemates:,}, stopped after {ROUND_LIMIT} rounds"],
        [
            italic(
                "Tactics: initiative is rolled, and on its turn each attacks one random standing foe, with the saved "
                f"weapon or routine that does the most on average. Whoever is {listed(ruleset.fallen, 'or')} has "
                "fallen. Nobody flees, heals or spends a reroll."
            )
        ],
        [italic(f"± is a 95% interval. Add “{again}” to repeat this run.")],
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
