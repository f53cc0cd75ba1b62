"""Who is at the desk, and which claim each has open."""

from collections.abc import Callable, Set
from dataclasses import dataclass
from threading import Lock
from time import monotonic
from urllib.parse import unquote

from fastapi import Request

from claimline.errors import InputError
from claimline.serving.access import bearer_token
from claimline.serving.reviews.tokens import LONGEST_NAME, Tokens, reviewer_name

HELD_SECONDS = 150
"""A page says every few seconds that it is still there, and one in a hidden tab about once a minute."""


@dataclass(frozen=True)
class Visitor:
    tab: str
    name: str | None
    has_token: bool
    """Whether the name is that of their own token, and not one that they typed."""
    is_taken: bool = False

    @property
    def author(self) -> str:
        if self.name is None:
            raise InputError("Every change is kept with its author. Give your name at the top of the page.")
        if self.is_taken:
            raise InputError(f"{self.name} has a token of their own. Use that, or give another name.")
        return reviewer_name(self.name)


class Visitors:
    """A route's dependency."""

    def __init__(self, tokens: Tokens) -> None:
        self._tokens = tokens

    def __call__(self, request: Request) -> Visitor:
        tab, typed = request.headers.get("claimline-tab", "")[:64], request.headers.get("claimline-reviewer", "")
        if holder := self._tokens.holder_of(bearer_token(request.headers)):
            return Visitor(tab, holder, has_token=True)
        name = " ".join(unquote(typed).split())[:LONGEST_NAME] or None
        is_taken = name is not None and name.casefold() in map(str.casefold, self._tokens.made())
        return Visitor(tab, name, has_token=False, is_taken=is_taken)


class OpenClaims:
    """They are held in memory. After a restart, each page names its claim again within seconds."""

    def __init__(self) -> None:
        self._lock = Lock()
        self._held: dict[str, tuple[int, str, float]] = {}

    def hold(self, visitor: Visitor, claim: int | None) -> None:
        """In place of the one that they had."""
        with self._lock:
            self._hold(visitor, claim)

    def give(self, visitor: Visitor, choose: Callable[[Set[int]], int | None]) -> int | None:
        """`choose` is told what the others have open. One chooses at a time, so no two get the same claim."""
        with self._lock:
            if claim := choose(self._of_others(visitor).keys()):
                self._hold(visitor, claim)
            return claim

    def of_others(self, visitor: Visitor) -> dict[int, str]:
        with self._lock:
            return self._of_others(visitor)

    def _hold(self, visitor: Visitor, claim: int | None) -> None:
        self._held.pop(visitor.tab, None)
        if claim and visitor.tab:
            self._held[visitor.tab] = claim, visitor.name or "Somebody", monotonic()

    def _of_others(self, visitor: Visitor) -> dict[int, str]:
        self._held = {tab: held for tab, held in self._held.items() if monotonic() - held[2] < HELD_SECONDS}
        return {claim: name for tab, (claim, name, _) in self._held.items() if tab != visitor.tab}
