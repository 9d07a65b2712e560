"""Replace token-shaped strings, so that a leak in a log is not published."""

import base64
import re
from collections.abc import Callable
from functools import partial
from typing import Any

import re2

REDACTED = "[redacted]"

_KNOWN_SHAPES = (
    r"-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----(?s:.*?)(?:-----END [A-Z ]*-----|\z)",
    # GitHub promises no length, and an installation token may hold a JWT.
    r"(?:\bgh[pousr]_[\w-]{4,}|gh[pousr]_[A-Za-z0-9]{30}[\w-]*)(?:\.[\w-]+)*",
    r"github_pat_\w{8,}",
    r"(?:AKIA|ASIA|ABIA|ACCA)[A-Z0-9]{16}\b",
    r"\b(?:xox[a-z]|xapp)-[A-Za-z0-9-]{10,}",
    r"hooks\.slack\.com/(?:services|workflows|triggers)/[\w/]+",
    r"\bgl(?:pat|dt|rt|ptt|cbt|oas|soat)-[\w-]{16,}(?:\.[\w-]+)*",
    r"\bpypi-Ag[\w-]{20,}",
    r"\bnpm_[A-Za-z0-9]{30,}",
    r"AIza[\w-]{30,}|\bya29\.[\w.-]{20,}|GOCSPX-[\w-]{20,}",
    r"\bsk-(?:(?:proj|ant|svcacct|admin|or)-[\w-]{16,}|[A-Za-z0-9]{20}[\w-]*)",
    r"\b[sr]k_(?:live|test)_[A-Za-z0-9]{16,}",
    r"eyJ[\w-]{8,}\.[\w-]{2,}\.[\w-]*",
)
_VARIABLE = r"(?:TOKEN|SECRET|PASSWORD|PASSWD|_PASS|_PAT|(?:API|ACCESS|SECRET|PRIVATE)_?KEY)"
# In lower case, `token` alone is a word of parsers and tokenizers: `pad_token='<pad>'`.
_FIELD = (
    r"(?i:password|passwd|secret|(?:api|access|secret|private|account)[_-]?key"
    r"|(?:access|auth|api|bot|refresh|session|security|private|github|gh|hf)[_-]?token)"
)
_BARE = r"""[^\s"'&,;)]+"""
_PLACEHOLDER = re.compile(r"\$[{(]?[A-Za-z_{]|\{\w*\}|<|\*+$|=|\[redacted|(?i:none|null|true|false)$")
_MODEL_CLASS = re.compile(r"hf_(?:[A-Z][a-z]{2,}\d?)+For(?:[A-Z][a-z]{2,})+(?:LM)?")


def _always(value: str) -> bool:
    return True


def _is_filled_in(value: str) -> bool:
    """`$HF_TOKEN` in a repro command or `***` in a CI log is no secret."""
    return not _PLACEHOLDER.match(value[:100])


def _is_not_a_word(value: str) -> bool:
    mixed = any(c.isdigit() for c in value) and any(c.isalpha() for c in value)
    return _is_filled_in(value) and (len(value) >= 24 or (mixed and len(value) >= 6))


def _is_not_a_model(value: str) -> bool:
    return not _MODEL_CLASS.fullmatch(value[:100])


def _is_login(value: str) -> bool:
    try:
        login = base64.b64decode(value + "==").decode()
    except ValueError:
        return False
    return ":" in login and login.isprintable()


def _value(bare: str) -> str:
    return rf"""(?:"([^"\n]+)"|'([^'\n]+)'|["']?({bare}))"""


# In each pattern the one group that takes part is the secret, if the test beside it agrees.
_RULES: tuple[tuple[str, Callable[[str], bool]], ...] = (
    (f"({'|'.join(_KNOWN_SHAPES)})", _always),
    (r"(hf_[A-Za-z0-9]{30,})", _is_not_a_model),
    (r"://[^\s/:@]*:([^\s/?#]+)@", _is_filled_in),
    (r"://([\w-]{20,})@", _always),
    (rf"""(?i:authorization["']?[:=] *["']?(?:bearer|basic|token)) +({_BARE})""", _is_filled_in),
    (r"\b(?i:bearer) +([\w.~+/=-]+)", _is_not_a_word),
    (r"\bBasic +([A-Za-z0-9+/]{8,}=*)", _is_login),
    (_VARIABLE + "=" + _value(r"""[^\s"']+"""), _is_filled_in),
    (rf"(?:{_FIELD}|--token)={_value(_BARE)}", _is_filled_in),
    (rf"""(?:{_VARIABLE}|{_FIELD})["']? *[:=] *{_value(_BARE)}""", _is_not_a_word),
    (rf"--(?:token|{_FIELD}) +{_value(_BARE)}", _is_not_a_word),
    (r"[?&](?i:token|sig|signature|x-amz-signature|x-goog-signature)=([\w%.~+/=-]+)", _is_filled_in),
    (r"""\btoken["']?(?:=|: *)["']?([\w.-]{24,})""", _always),
)
_COMPILED = [(re2.compile(pattern.encode()), is_secret) for pattern, is_secret in _RULES]
_ANY = re2.compile("|".join(pattern for pattern, _ in _RULES).encode())


def redact(text: str) -> str:
    """Call `clean` first: a colour code inside a token would hide it."""
    # On bytes, RE2's wrapper is spared from mapping each offset back to a character.
    data = text.encode(errors="surrogatepass")
    if not _ANY.search(data):
        return text
    for pattern, is_secret in _COMPILED:
        data = pattern.sub(partial(_replace, is_secret), data)
    return data.decode(errors="surrogatepass")


def _replace(is_secret: Callable[[str], bool], match: Any) -> bytes:
    whole: bytes = match.group()
    if not is_secret(match.group(match.lastindex).decode(errors="replace")):
        return whole
    start, end = (offset - match.start() for offset in match.span(match.lastindex))
    return whole[:start] + REDACTED.encode() + whole[end:]
