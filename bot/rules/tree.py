"""Parsed YAML that remembers where each value was written, and the merging of files."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from bot.rules.problems import Place, Problem

Steps = Sequence[str | int]


@dataclass(frozen=True, slots=True)
class Node:
    """Never changed once built, because aliases share nodes."""

    value: "str | list[Node] | dict[str, Node]"  # scalars stay the text that was typed
    place: Place  # for a value in a mapping, that of its key
    null: bool = False  # nothing, `~` or `null`

    def child(self, step: str | int) -> "Node | None":
        if isinstance(self.value, dict):
            return self.value.get(str(step))
        if isinstance(self.value, list) and isinstance(step, int) and step < len(self.value):
            return self.value[step]
        return None

    def trail(self, steps: Steps) -> "list[Node]":
        """This node and those along `steps`, for as far as they were written."""
        nodes = [self]
        for step in steps:
            if (child := nodes[-1].child(step)) is None:
                break
            nodes.append(child)
        return nodes


def dotted(steps: Steps) -> str:
    """A path for messages. The line number says which list item is meant."""
    return ".".join(step for step in steps if isinstance(step, str))


def merge(first: Node, second: Node, problems: list[Problem], steps: Steps = ()) -> Node:
    """Mappings merge and lists add up. No file overrides another, so their order cannot change a setting."""
    if first.null or second.null:
        return second if first.null else first
    if isinstance(first.value, dict) and isinstance(second.value, dict):
        merged = dict(first.value)
        for key, node in second.value.items():
            merged[key] = merge(merged[key], node, problems, (*steps, key)) if key in merged else node
        return replace(first, value=merged)
    kinds = {type(first.value), type(second.value)}
    if kinds in ({list}, {list, str}) or (kinds == {str} and _holds_names(steps)):
        return replace(first, value=_items(first) + _items(second))
    if first.value != second.value:
        cause = f"{dotted(steps)}: {_shown(second)} conflicts with {_shown(first)} at {first.place}"
        problems.append(Problem(*second.place, cause))
    return first


def _holds_names(steps: Steps) -> bool:
    """Lists that two files may well each give as a single name."""
    return tuple(steps) == ("repos",) or (len(steps) == 2 and steps[0] == "subscribers")


def _items(node: Node) -> list[Node]:
    return node.value if isinstance(node.value, list) else [node]


def _shown(node: Node) -> str:
    if isinstance(node.value, str):
        return repr(node.value)
    return "a list" if isinstance(node.value, list) else "a mapping"
