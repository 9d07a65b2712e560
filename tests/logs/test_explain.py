import io
import tracemalloc

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.errors import UserError
from bot.logs.blocks import BLOCK
from bot.logs.explain import explain_stream, explain_text

EXIT = "##[error]Process completed with exit code 1.\n"
STEP = "##[group]Run ./step.sh\nshell: /usr/bin/bash -e {0}\n##[endgroup]\n"
FRAMES = 'Traceback (most recent call last):\n  File "a.py", line 1, in <module>\n    main()\n'
HANDLING = "\nDuring handling of the above exception, another exception occurred:\n\n"


@pytest.mark.parametrize(
    "log",
    [
        "",
        "Building\nDone\n",
        f"Building\n{EXIT}",
        "make: *** [Makefile:2: all] Error 1\nexit code 1\n",
        "a.c:1:2: warning: unused variable 'error'\ntest_error.py::test_failed PASSED\n",
        "could not read the cache\nDone\n",
        "ValueError: expected\na.c:1:2: error: expected too\n===== 3 passed in 0.1s =====\n",
        f"{STEP}fatal: No names found\nPost job cleanup.\n",
        f"{STEP}fatal: No names found\n{STEP}{EXIT}",
        f"##[group]Run cat <<END\nValueError: text\nshell: /bin/sh\n##[endgroup]\n{EXIT}",
        "ERROR: no cache\nFinished: SUCCESS\n",
    ],
)
def test_it_says_when_it_does_not_know(log):
    assert explain_text(log) is None


@pytest.mark.parametrize(
    ("before", "cause", "after"),
    [
        (FRAMES, "OSError: root", f"{HANDLING}{FRAMES}ValueError: outer\n"),
        (f"{FRAMES}KeyError: 'cached'\n{HANDLING}{FRAMES}", "ValueError: outer", ""),
        (f"{FRAMES}OSError: survived\nGoing on\n{FRAMES}", "ValueError: last", ""),
        (FRAMES, "ValueError: why", f"{FRAMES}RuntimeError: shard 1 failed!\n"),
        ("", "a.c:1:2: error: first", "a.c:9:2: error: second\nmake: *** [all] Error 1\n"),
        ("##[group]Run tests\n", "ValueError: in a script's group", f"##[endgroup]\n{EXIT}"),
        (STEP, "ValueError: first", f"{EXIT}{STEP}##[error]No files were found\n"),
        (f"{STEP}mv: a: No such file or directory\n{EXIT}{STEP}" + "work\n" * 300, "OSError: x", EXIT),
        ("", "the schema could not be read", f"Bye\n{EXIT}"),
        ("", "ValueError: x", "Running after_script\nfatal: no\nERROR: Job failed: exit code 1\n"),
        ('OSError: y\nThe command "a" exited with 0.\n', "Error: x", 'The command "b" exited with 1.\n'),
        ("--- FAIL: TestAdd (0.00s)\n    ", "add_test.go:4: got 2", "FAIL\n"),
        ("* What went wrong:\nExecution failed for task ':a'.\n", "> Lint found errors.", ""),
        ("* What went wrong:\n", "Task 'x' is ambiguous.", "BUILD FAILED in 1s\n"),
    ],
)
def test_the_cause_is_chosen_among_decoys(before, cause, after):
    finding = explain_text(f"{before}{cause}\n{after}")
    assert (finding.line, finding.text) == (before.count("\n") + 1, cause)


@pytest.mark.parametrize(
    ("kind", "line"),
    [
        ("timeout", "##[error]The action 'Test' has timed out after 5 minutes."),
        ("runner", "##[error]The runner has received a shutdown signal."),
        ("network", "curl: (6) Could not resolve host: example.org"),
        ("driver", "RuntimeError: Found no NVIDIA driver on your system."),
        ("memory", "torch.OutOfMemoryError: CUDA out of memory."),
        ("compile", "##[error]Program.cs(4,9): error CS0103: The name 'x' does not exist"),
        ("compile", "/src/main.swift:3:1: error: cannot find 'x' in scope"),
        ("compile", "[ERROR] /src/A.java:[3,9] cannot find symbol"),
        ("build", "ERROR: /src/BUILD:3:10: Compiling a.cc failed: (Exit 1)"),
        ("docker", "Error response from daemon: manifest unknown"),
        ("dependency", "ERROR: Could not find a version that satisfies the requirement x"),
        ("docs", "index.rst:4: ERROR: Unknown directive type"),
        ("lint", "3:7  error  'x' is not defined  no-undef"),
    ],
)
def test_kinds(kind, line):
    finding = explain_text(f"Starting\n{line}\n{EXIT}")
    assert (finding.line, finding.kind) == (2, kind)


@pytest.mark.parametrize(
    "prefix",
    [
        b"\xef\xbb\xbf2025-03-24T01:02:03.1Z ",
        b"job\tstep\t2025-03-24T01:02:03.1Z ",
        b"[2025-03-24T01:02:03.123Z] ",
        b"#7 1.25 ",
        b"\x1b_bk;t=1\x07\x1b[31m",
        b"10%\r50%\r",
    ],
)
def test_decoration_is_dropped(prefix):
    finding = explain_stream(io.BytesIO(b"1%\r2%\r\n\xff\n" + prefix + b"ValueError: \xff\x1b[0m\r\n"))
    assert (finding.line, finding.text) == (3, "ValueError: \ufffd")


@pytest.mark.parametrize("short", range(0, 130, 10))
@pytest.mark.parametrize("cause", ["Refused: no", "it could not start"])
def test_the_edge_of_a_block_changes_nothing(short, cause):
    filler = (BLOCK - short) // 2
    finding = explain_text("x\n" * filler + f"{FRAMES}{cause}\nbelow\n{EXIT}")
    assert (finding.line, finding.text) == (filler + 4, cause)
    assert f"main()\n{cause}\nbelow" in finding.excerpt


def test_secrets_are_redacted():
    token = "ghp_" + "a1" * 18
    key = "-----BEGIN PRIVATE KEY-----\n" + "c2VjcmV0\n" * 20 + "-----END PRIVATE KEY-----\n"
    finding = explain_text(f"{key}ValueError: {token}\n{token}\n")
    assert finding.text == "ValueError: [redacted]"
    assert finding.excerpt == "[redacted]\nValueError: [redacted]\n[redacted]"


def test_a_maintainers_pattern_wins():
    finding = explain_text("a.c:1:2: error: x\n2025-03-24T01:02:03Z board 3 is gone\n", [r"^board \d+ .*e$"])
    assert (finding.line, finding.text, finding.kind) == (2, "board 3 is gone", "custom")


def test_a_bad_pattern_is_named():
    with pytest.raises(UserError, match=r"'\(a' is not valid RE2"):
        explain_text("", ["(a"])


def test_a_giant_line_is_not_held_in_memory():
    half = b"word " * 2_000_000
    stream = io.BytesIO(b"first\n" + half + b"No space left on device " + half)
    explain_text("ValueError: compile the patterns first")
    tracemalloc.start()
    finding = explain_stream(stream)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert finding.line == 2
    assert "No space left on device" in finding.text
    assert peak < 3_000_000


PARTS = [
    EXIT,
    STEP,
    FRAMES,
    HANDLING,
    "\n",
    "\r",
    "\x1b[31m",
    "\x1b",
    "Error: x",
    "Own: y",
    "[rank0]: ",
    "\t",
]


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.lists(st.sampled_from([part.encode() for part in PARTS]) | st.binary(max_size=8)))
def test_any_bytes_give_a_line_of_the_log_or_nothing(parts):
    data = b"".join(parts)
    finding = explain_stream(io.BytesIO(data))
    assert finding is None or (1 <= finding.line <= data.count(b"\n") + 1 and "\x1b" not in finding.excerpt)
