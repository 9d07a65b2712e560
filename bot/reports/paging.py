"""One page of a long list."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

Item = TypeVar("Item")
Other = TypeVar("Other")


@dataclass(frozen=True)
class Page(Generic[Item]):
    items: list[Item]
    page: int
    pages: int
    total: int

    def map(self, convert: Callable[[Item], Other]) -> "Page[Other]":
        return Page(list(map(convert, self.items)), self.page, self.pages, self.total)


def page_of(items: Sequence[Item], page: int, size: int) -> Page[Item]:
    """A page past the end is the last one: a list may have shrunk since its link was made."""
    pages = max(1, -(-len(items) // size))
    page = min(max(page, 1), pages)
    return Page(list(items[(page - 1) * size : page * size]), page, pages, len(items))
