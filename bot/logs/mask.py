"""Blank out the parts of an error line that vary between models, machines and nights."""

import re

_DTYPE = (
    r"\b(?:torch\.(?:cuda\.|xpu\.)?[A-Z]\w+Tensor|torch\.(?:c?float|c?double|half|long|int|short|bool)"
    r"|(?:torch\.|np\.|numpy\.|tl\.)?(?:b?float|u?int|complex|fp|bf)\d+(?:_t|_?e\dm\d\w*)?"
    r"|(?:c10::|at::)?(?:BFloat16|Float8_\w+|(?:Complex)?(?:Half|Float|Double)|Long|U?Int\d*|Short|Byte|Char"
    r"|Bool)"
    # Quoted, these are Python's types: `'float' object is not callable`.
    r"|(?:float|double)(?!'))\b"
)
# A compiler numbers these as it walks one model's graph, so one bug is `buf3` here and `buf17` there.
_GENERATED = (
    r"\b(buf|op|tmp|arg|[suxr]|primals_|tangents_|getitem_|_?frozen_param|_tensor_constant|(?:in|out)_ptr"
    r"|(?:triton|cpp)_(?:[a-z]{3}_)?fused_(?:\w*?_)??)\d+(?:_\d+)?\b"
)
# The order matters: numbers go last, as they are part of everything else.
_MASKS = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"""\b(https?://[\w.-]+)[^\s'")]*""", r"\1"),
        (r"""(?<![\w.])(?:/private|/var)?/(?:tmp|folders|dev/shm)/[^\s'":,)]*""", "<path>"),
        (r"""\b[A-Z]:\\[^\s'"]*\\Temp\\[^\s'":,)]*""", "<path>"),
        (r"(?:(?<![\w.])/(?:home|Users)/|\b[A-Z]:\\+Users\\+)[\w.-]+", "/home"),
        # Of any other path only the file's name says something.
        (r"(?<![\w./>])(?:~|\.\.?|[A-Z]:)?(?:[/\\]++[\w.+@<>-]++(?=[/\\]))*+[/\\]++(?=[\w.<])", ""),
        (r"\b\d{4}-\d\d-\d\d(?:[T _]\d\d[:-]\d\d[\d:.,+-]*Z?)?", "#"),
        (r"\b[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}\b|\b0x[0-9a-fA-F]+\b|(?<=\w@)[0-9a-f]+\b", "#"),
        (r"\b(?=[a-z]*\d)(?:[0-9a-f]{7,}|[0-9a-z]{32,})\b", "#"),
        (_DTYPE, "<dtype>"),
        (_GENERATED, r"\1#"),
        (r"(?<!\w)[-+]?\d++(?:[.x]\d++)*+(?:e[-+]?\d++)?(?: ?(?:[KMGT]i?B|[mnu]?s)\b)?(?!\w)", "#"),
        (r"\b(?:nan|inf)\b", "#"),
        # Producers that write CSV by hand turn commas into spaces.
        (r"[\s,]+", " "),
        # Shapes of any rank.
        (r"\bs#", "#"),
        (r"#(?:[ :*]*+#)+", "#"),
        (r"[\[(] ?#? ?[\])]", "(#)"),
    )
]
# Where these introduce it, a word is an operator or a key even if a case is named after it.
_NAMES_A_THING = re.compile(r"(?:\.|::|\b(?:KeyError:|attribute|named?|operator|op|kernel|key) ['\"`]?)$")


def mask(line: str) -> str:
    """`line` must be of bounded length."""
    for pattern, replacement in _MASKS:
        line = pattern.sub(replacement, line)
    return line.strip(" .")


def mask_name(line: str, name: str) -> str:
    """Blank out the case's own name where it stands as a whole word."""
    if not name or name not in line:
        return line
    pieces = line.split(name)
    masked = pieces[0]
    for after in pieces[1:]:
        in_a_word = any(c.isalnum() or c == "_" for c in masked[-1:] + after[:1])
        is_a_thing = _NAMES_A_THING.search(masked[-20:]) or after.lstrip("'\" ").startswith("not implemented")
        masked += (name if in_a_word or is_a_thing else "<name>") + after
    return masked
