"""Simulated battles and fights."""

from bot.odds.fights import ROUND_LIMIT, Sides
from bot.odds.results import Battles, Estimate, Fights
from bot.odds.statistics import proportion
from bot.replies.odds import Contest, contest_lines
from bot.replies.reply import Reply
from bot.replies.text import Line, block, bold, counted, italic, percent
from bot.replies.viewer import GM_VIEW
from bot.rules.ruleset import Ruleset
from grammar.prose import listed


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
