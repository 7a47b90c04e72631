"""A refusal's choices are each played on a spare draft, so that none that is offered leads nowhere."""

from collections.abc import Callable
from dataclasses import replace

from bot.dice.source import ByteSource, CountingSource
from bot.game.catalog import Catalog
from bot.game.context import Context, NeedsThread, NeedsWork
from bot.game.dispatching import dispatch
from bot.game.request import Request
from grammar.refusal import Ambiguity, Refusal

_MOST_LETTERS = 1_200  # of all the lines tried, since a line's cost grows with its length
_LEAST_LETTERS = 40  # that a try counts as
_FURTHER_QUESTIONS = 2
_SPARE_DICE = ByteSource()  # a try must not move a seeded game's dice on


class Trial:
    def __init__(self, catalog: Catalog, fresh: Callable[[], Context]) -> None:
        self._catalog, self._fresh, self._letters = catalog, fresh, _MOST_LETTERS
        self._first_fault = ""

    async def checked(self, request: Request, refusal: Refusal) -> Refusal:
        """With only the choices that play, or that lead to another question with such an answer."""
        if request.upload:  # its choices are all of its own making, and a file is slow to read
            return refusal
        distinct = {choice.line: choice for choice in reversed(refusal.choices)}
        useful = []
        for choice in refusal.choices:
            is_first = distinct[choice.line] is choice
            if is_first and (choice.consents or await self._leads_somewhere(request, choice.line, _FURTHER_QUESTIONS)):
                useful.append(choice)
        refusal.choices = tuple(useful)
        if isinstance(refusal, Ambiguity) and not refusal.choices and self._first_fault:
            return Refusal(self._first_fault, example="")
        return refusal

    async def _leads_somewhere(self, asked: Request, line: str, questions: int) -> bool:
        cost = max(len(line), _LEAST_LETTERS)
        if cost > self._letters or line == asked.text:
            return False
        self._letters -= cost
        context = self._fresh()
        context.request = self._catalog.redirected(replace(asked, click=None), line)
        command = context.request.command
        context.dice = CountingSource(_SPARE_DICE)
        try:
            await dispatch(self._catalog, context)
        except (NeedsThread, NeedsWork):
            return True  # it has been read, and the rest is too slow to try
        except Refusal as refusal:
            self._first_fault = self._first_fault or refusal.message
            for choice in refusal.choices if questions else ():
                is_elsewhere = choice.line.startswith("/") and not choice.line.startswith(f"/{command} ")
                if is_elsewhere and command != asked.command:
                    continue  # a command that only sends the player on to a third is no answer
                if choice.consents or await self._leads_somewhere(context.request, choice.line, questions - 1):
                    return True
            return False
        return True
