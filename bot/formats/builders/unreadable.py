"""Files that store what was bought and not the totals. Each is refused by name, with what to do instead."""

from grammar.refusal import Refusal


def refuse_json(document: object) -> None:
    first = document[0] if isinstance(document, list) and document else document
    keys = set(first) if isinstance(first, dict) else set()
    if keys >= {"name", "type", "items"} and keys & {"system", "data"}:
        raise Refusal(
            "That is a Foundry actor, which stores no totals. Type its sheet's totals into /character add or a "
            "spreadsheet, or paste the creature's published stat block."
        )
    if keys >= {"Hero", "Abilities", "Defenses"}:
        raise Refusal("That is a Humans & Heroes file, which stores no totals. Paste a stat block that has them.")


def refuse_text(text: str) -> None:
    if text.lstrip().startswith("PCGVERSION:"):
        raise Refusal("That is PCGen's own .pcg, which stores no totals. Export XML or its stat-block sheet instead.")
