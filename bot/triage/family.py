"""The model family or test module that a case belongs to, from its name alone."""

import re
from functools import lru_cache

_MAX_NAME = 500  # bounds every scan below
_PARAMETERS = re.compile(r"(?<=.)[\[(].*", re.DOTALL)
_SOURCE_FILE = re.compile(r"\.(?:py|[jt]sx?|go|rs|rb|java|cc|cpp|cu|sh)$")
_WORD = re.compile(r"[^\W_]+")
# These say where a case comes from, not what it is. So does any prefix of one or two letters.
_ORIGINS = frozenset({"test", "bench", "benchmark", "timm", "torch", "pytorch", "torchvision"})
# One digit is part of a name (detectron2, GPT2); more are a size (resnet50, botnet26t).
_VARIANT = re.compile(r"(?<=.)(?:For[A-Z]|LMHead|Model$).*|(?<=\w\w\D)(?:\d\d|[vV]\d).*")


@lru_cache(maxsize=65_536)
def family(name: str) -> str:
    """Never empty, unless the name is."""
    bare = _PARAMETERS.sub("", name[:_MAX_NAME]).strip()
    return _test_module(bare) or _model_family(bare) or name


def _test_module(name: str) -> str:
    first = name.partition("::")[0]
    if _SOURCE_FILE.search(first):
        return first
    for separator in ("::", "#", " > "):
        if separator in name:
            return name.rpartition(separator)[0]
    # A dot also starts a version (Llama-3.2) or the tag of some weights (resnet50.a1_in1k).
    parent, _, last = name.rpartition(".")
    if not all(part.isidentifier() for part in (*re.split(r"[./$]", parent), last.partition("/")[0])):
        return ""
    is_test = "." in parent or last.startswith("test") or parent[0].isupper() or last[0].isupper()
    return parent if is_test else ""


def _model_family(name: str) -> str:
    # `organisation/model`, as against `benchmark/argument` and Go's `TestName/subtest`.
    first, _, rest = name.partition("/")
    has_arguments = not rest[:1].isalpha() or first.startswith(("Test", "Benchmark", "BM_"))
    name = first if has_arguments else rest
    words = list(_WORD.finditer(name))
    if not words:
        return ""
    word = words[0]
    is_prefix = word[0] in _ORIGINS or (len(word[0]) <= 2 and word[0].isalpha())
    if is_prefix and len(words) > 1 and words[1][0][0].isalpha():
        word = words[1]
    return name[: word.start()] + _VARIANT.sub("", word[0])
