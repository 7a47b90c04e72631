"""The interactive prompt, with history and completion."""

from collections.abc import AsyncGenerator, AsyncIterator, Awaitable, Callable, Iterable

from platformdirs import user_state_path
from prompt_toolkit import PromptSession
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document
from prompt_toolkit.history import FileHistory, History, InMemoryHistory
from rapidfuzz.distance import Prefix

Suggest = Callable[[str], Awaitable[list[str]]]


class _Suggestions(Completer):
    def __init__(self, suggest: Suggest) -> None:
        self._suggest = suggest

    def get_completions(self, document: Document, complete_event: CompleteEvent) -> Iterable[Completion]:
        """Required by the base class. The prompt itself uses the asynchronous form."""
        return ()

    async def get_completions_async(
        self, document: Document, complete_event: CompleteEvent
    ) -> AsyncGenerator[Completion, None]:
        typed = document.text_before_cursor
        for line in await self._suggest(typed):
            kept = typed.rfind(" ", 0, Prefix.similarity(typed, line)) + 1
            if line != typed.rstrip():
                yield Completion(line[kept:], kept - len(typed))


def _history() -> History:
    try:
        path = user_state_path("toughness", appauthor=False, ensure_exists=True) / "history"
        path.touch()
        path.chmod(0o600)  # its lines hold hidden sheets
    except OSError:
        return InMemoryHistory()
    return FileHistory(path)


async def typed_lines(suggest: Suggest) -> AsyncIterator[str]:
    session: PromptSession[str] = PromptSession("> ", history=_history(), completer=_Suggestions(suggest))
    while True:
        try:
            yield await session.prompt_async()
        except KeyboardInterrupt:
            continue
        except EOFError:
            return
