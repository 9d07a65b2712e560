"""Turn YAML text into trees.

Built from the parser's events rather than with `safe_load`, which forgets lines, lets a repeated key
win silently, reads `3.10` as 3.1 and `on` as True, and has no bound on aliases or nesting.
"""

import re
from collections.abc import Iterator

import yaml

from bot.rules.problems import Place, Problem, RulesError
from bot.rules.tree import Node

MAX_DEPTH = 20
MAX_ALIASED = 5_000_000  # roughly the characters that aliases may stand for in one file

_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_NULLS = ("", "~", "null", "Null", "NULL")
_TAGS = {f"tag:yaml.org,2002:{name}" for name in ("str", "int", "float", "bool", "null", "seq", "map")}
_NODE_WEIGHT = 25
_UNPRINTABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x84\x86-\x9f\ud800-\udfff\ufffe\uffff]")
_ODD_INDENT = re.compile("^ *[\u00a0\u2000-\u200b\u202f\u3000]", re.MULTILINE)
_HINTS = (
    (r"^ *\t", "indent with spaces, not tabs"),
    (r"^```", "remove this Markdown fence"),
    (r"[:-]\xa0", "replace the no-break space (U+00A0) with a plain one"),
    (r"^(<{7}|={7}|>{7})", "this is a marker from a merge conflict"),
    (r"[\[,:-] *@", "write handles without @, or put them in quotes"),
    (r"[\[,:-] *\*", "put a glob that starts with * in quotes"),
    (r"\".*\\", "inside double quotes a backslash starts an escape; use single quotes"),
    (r": +\[.*\] *[^\s,}#]|: +\{.*\} *[^\s,}#]", "put text that starts with [ or { in quotes"),
    (r"^[^{]*: +[^\s\"'].*: ", "put text that holds ': ' in quotes"),
    (r"[\[{].*\?", "put a glob that holds ? in quotes"),
)


def parse(file: str, text: str, problems: list[Problem]) -> list[Node]:
    """One tree a document. Adds what it can read past to `problems`, and raises RulesError for the rest."""
    text = re.sub("\r\n?", "\n", text.removeprefix("\ufeff"))
    for pattern, cause in ((_UNPRINTABLE, "remove the character"), (_ODD_INDENT, "indent with spaces, not")):
        if found := pattern.search(text):
            line = text.count("\n", 0, found.start()) + 1
            raise RulesError([Problem(file, line, f"{cause} U+{ord(found[0][-1]):04X}")])
    try:
        return _Builder(file, yaml.parse(text, Loader=_LOADER), problems).documents()
    except yaml.MarkedYAMLError as error:
        raise RulesError([_syntax_problem(file, text, error)]) from None


def _syntax_problem(file: str, text: str, error: yaml.MarkedYAMLError) -> Problem:
    lines = text.rstrip("\n").split("\n")
    line = min(error.problem_mark.line + 1 if error.problem_mark else 1, len(lines))
    cause = f"not valid YAML: {error.problem}"
    start = error.context_mark.line + 1 if error.context_mark else line
    if start < line:
        if "simple key" in str(error.context):
            line = start  # the parser only notices a missing colon on the next line
        else:
            cause += f" ({error.context} that starts on line {start})"
    hint = next((hint for pattern, hint in _HINTS if re.search(pattern, lines[line - 1][:300])), "")
    return Problem(file, line, f"{cause}; {hint}" if hint else cause)


class _Builder:
    def __init__(self, file: str, events: Iterator[yaml.Event], problems: list[Problem]) -> None:
        self._file = file
        self._events = events
        self._problems = problems
        self._anchors: dict[str, tuple[Node, int]] = {}
        self._weight = 0  # of all that was read, with aliases expanded
        self._aliased = 0

    def documents(self) -> list[Node]:
        return [
            self._node(next(self._events), 0)
            for event in self._events
            if isinstance(event, yaml.DocumentStartEvent)
        ]

    def _node(self, event: yaml.Event, depth: int) -> Node:
        place = Place(self._file, event.start_mark.line + 1 if event.start_mark else 0)
        if depth > MAX_DEPTH:
            raise RulesError([Problem(*place, f"nested more than {MAX_DEPTH} levels deep")])
        if isinstance(event, yaml.AliasEvent):
            return self._alias(str(event.anchor), place)
        if (tag := getattr(event, "tag", None)) and tag not in _TAGS:
            self._problems.append(Problem(*place, f"YAML reads {tag!r} as a tag; put the value in quotes"))
        before = self._weight
        self._weight += _NODE_WEIGHT
        if isinstance(event, yaml.ScalarEvent):
            node = self._scalar(event, place)
        elif isinstance(event, yaml.SequenceStartEvent):
            node = Node([self._node(item, depth + 1) for item in self._until_end()], place)
        else:
            node = Node(self._mapping(depth + 1), place)
        if anchor := getattr(event, "anchor", None):
            self._anchors[anchor] = node, self._weight - before
        return node

    def _until_end(self) -> Iterator[yaml.Event]:
        while not isinstance(event := next(self._events), yaml.CollectionEndEvent):
            yield event

    def _scalar(self, event: yaml.ScalarEvent, place: Place) -> Node:
        self._weight += len(event.value)
        plain = not event.style and not event.tag
        if plain and event.value.startswith(("“", "”", "„", "‘", "’")):
            self._problems.append(Problem(*place, f"{event.value} has curly quotes; use straight ones"))
        if plain and re.search(r"^-?\xa0|:\xa0|\xa0$", event.value):
            cause = f"{event.value!r} holds a no-break space (U+00A0); use a plain one"
            self._problems.append(Problem(*place, cause))
        return Node(event.value, place, null=plain and event.value in _NULLS)

    def _alias(self, name: str, place: Place) -> Node:
        # An anchor is known only once its value ends, which rules out cycles.
        if name not in self._anchors:
            cause = f"no anchor &{name} comes before *{name}; put a glob that starts with * in quotes"
            raise RulesError([Problem(*place, cause)])
        node, weight = self._anchors[name]
        self._weight += weight
        self._aliased += weight
        if self._aliased > MAX_ALIASED:
            raise RulesError([Problem(*place, "aliases repeat too much content")])
        return Node(node.value, place, node.null)

    def _mapping(self, depth: int) -> dict[str, Node]:
        entries: dict[str, Node] = {}
        for event in self._until_end():
            key = self._node(event, depth)
            node = self._node(next(self._events), depth)
            if not isinstance(key.value, str):
                self._problems.append(Problem(*key.place, "a key must be text; put it in quotes"))
            elif key.value in entries:
                cause = f"duplicate key {key.value!r}; it is also on line {entries[key.value].place.line}"
                self._problems.append(Problem(*key.place, cause))
            else:
                entries[key.value] = Node(node.value, key.place, node.null)
        if bases := entries.pop("<<", None):
            for base in bases.value if isinstance(bases.value, list) else [bases]:
                if isinstance(base.value, dict):
                    entries = base.value | entries
                else:
                    self._problems.append(Problem(*base.place, "<< needs a mapping, as in `<<: *defaults`"))
        return entries
