import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.logs.signature import Error, describe

ROOT = "AttributeError: 'NoneType' object has no attribute 'get_origin_node'"
LOWERING = f"LoweringException: {ROOT}"
FROM = "\n\nThe above exception was the direct cause of the following exception:\n\n"
DURING = "\n\nDuring handling of the above exception, another exception occurred:\n\n"


def traceback(error):
    return f'Traceback (most recent call last):\n  File "run.py", line 3, in <module>\n    main()\n{error}'


def signatures(template, first, second):
    return [describe(template.format(value), "case_1").signature for value in (first, second)]


@pytest.mark.parametrize(
    ("message", "headline"),
    [
        ("", ""),
        (" \n", ""),
        ("resnet50, ", ""),
        ("fail_accuracy", "fail_accuracy"),
        (f"resnet50, {LOWERING}", LOWERING),
        (f"torch._inductor.exc.InductorError: {LOWERING}\n  target: aten.add", LOWERING),
        (f"torch._dynamo.exc.BackendCompilerFailed: backend='inductor' raised:\n{LOWERING}", LOWERING),
        (f"\x1b[31m{ROOT}\x1b[0m Set TORCH_LOGS=+dynamo for more", ROOT),
        (f"WARNING:common:slow\nError:  None\n{ROOT}", ROOT),
        (traceback(f"{ROOT}\n\nSet TORCHDYNAMO_VERBOSE=1"), ROOT),
        (traceback("app.Oops: no disk"), "app.Oops: no disk"),
        (traceback(ROOT) + FROM + traceback("RuntimeError: step 2"), ROOT),
        (traceback(ROOT) + FROM + traceback(LOWERING), LOWERING),
        (traceback("KeyError: 'cached'") + DURING + traceback(ROOT), ROOT),
        (traceback(ROOT) + DURING + traceback("NotImplementedError: Eager model failed to run"), ROOT),
        ("\n".join(f"2025-03-24T01:02:03.4Z [rank0]: {x}" for x in traceback(ROOT).split("\n")), ROOT),
        (f"    def test_x():\n>       run()\nE       {ROOT}\n\ntest_x.py:3: AttributeError", ROOT),
        ("a.AppException: x\n\tat a.B.c(B.java:1)\nCaused by: a.IOException: shut", "a.IOException: shut"),
        (
            "CppCompileError: C++ compile error\n\nOutput:\n/tmp/a.cpp:3:1: error: 'Vec' was not declared",
            "CppCompileError: C++ compile error: 'Vec' was not declared",
        ),
        pytest.param("progress\n" * 50_000 + traceback(ROOT), ROOT, id="long log"),
        ("ValueError: bad gh" + "p_" + "a1" * 18, "ValueError: bad [redacted]"),
    ],
)
def test_the_headline_is_the_line_that_names_the_cause(message, headline):
    assert describe(message, "resnet50").headline == headline


@pytest.mark.parametrize(
    ("template", "first", "second"),
    [
        ("{}" + ROOT, "", "torch._inductor.exc.InductorError: LoweringException: "),
        ("{}", ROOT, traceback(LOWERING)),
        ("{}" + ROOT, "", "FAILED tests/test_ops.py::test_add - "),
        ("{}Unsupported: call_method on a list", "", "torch._dynamo.exc."),
        ("RuntimeError: shape '{}' is invalid for input of size 10", "[2, -1]", "[8, 3, 224, 224]"),
        ("RuntimeError: shapes cannot be multiplied ({})", "2x3 and 4x5", "64x128 and 1x10"),
        ("RuntimeError: cannot broadcast {}", "torch.Size([])", "torch.Size([s0, 3])"),
        ("RuntimeError: \"addmm\" not implemented for '{}'", "Half", "BFloat16"),
        ("RuntimeError: expected scalar type {} but found Long", "torch.float32", "c10::Half"),
        ("TypeError: cannot pickle <Node object at {}>", "0x7f3a2c", "0x55d0ffee"),
        ("ImportError: {}: undefined symbol: foo", "/tmp/inductor_a/ab/cab.so", "/tmp/inductor_b/x/y.so"),
        ("OSError: cannot open {}/lib/libfoo.so", "/home/first/env", "/opt/conda"),
        ("OSError: cannot write to {}", "/home/first", "/Users/second"),
        ("OSError: cannot open {}\\foo.dll", "C:\\Users\\first\\env", "D:\\build"),
        ("lease expired at {}", "2025-03-24T01:02:03Z", "2025-04-01 11:12:13.5"),
        ("ValueError: no wheel for {}", "842d515", "85f6d61a"),
        ("ValueError: bad stride{} bad size", ",", " "),
        ("KeyError: '{}'", "buf3", "buf117"),
        ("RuntimeError: cannot launch triton_poi_fused_add_{}", "3", "41"),
    ],
)
def test_one_error_joins_whatever_varies_around_it(template, first, second):
    one, other = signatures(template, first, second)
    assert one == other != ""


@pytest.mark.parametrize(
    ("template", "first", "second"),
    [
        ("RuntimeError: {} is not supported", "conv2d", "conv3d"),
        ("KeyError: '{}'", "weight", "bias"),
        ("KeyError: '{}'", "buf3", "primals_3"),
        ("KeyError: '{}'", "layer1", "layer2"),
        ("KeyError: '{}'", "model", "x"),
        ("LoweringException: {}: bad layout", "TypeError", "AssertionError"),
        ("NotImplementedError: Could not run 'aten::{}'", "log2", "log10"),
        ("AttributeError: '{}' object has no attribute 'shape'", "int", "float"),
        ("TypeError: got an unexpected keyword argument '{}'", "timeout", "retries"),
        ("RuntimeError: cannot launch triton_poi_fused_{}_3", "add", "mul"),
        ("OSError: cannot open /usr/lib/{}", "libfoo.so", "libbar.so"),
        ("RuntimeError: Expected {} to be contiguous", "weight", "bias"),
        ("RuntimeError:\n{} is not supported", "conv2d", "conv3d"),
        ("ValueError: " + "very " * 80 + "bad {}", "weight", "bias"),
    ],
)
def test_near_misses_stay_apart(template, first, second):
    one, other = signatures(template, first, second)
    assert one != other
    assert "" not in (one, other)


@pytest.mark.parametrize(
    "template", ["{0}, " + LOWERING, "ValueError: no weights for '{0}'", "OSError: /data/{0}/a.bin is empty"]
)
def test_the_name_of_the_model_is_ignored(template):
    found = {describe(template.format(name), name).signature for name in ("resnet50", "hf_T5", "org/net-1B")}
    assert len(found) == 1
    assert found != {""}


@pytest.mark.parametrize("template", ["Could not run aten::{}", '"{}" not implemented', "KeyError: '{}'"])
def test_an_operator_is_kept_when_the_case_is_named_after_it(template):
    message = template.format("conv2d")
    assert describe(message, "conv2d") == describe(message, "resnet50")


@pytest.mark.parametrize(
    "message",
    [
        "fail_accuracy",
        "resnet50, eager_two_runs_differ",
        "resnet50 failed",
        "RMSE (res-fp64): 0.01, (ref-fp64): 0.002 and shape=torch.Size([4, 1000])",
        "Accuracy failed for key name logits",
        "Similarity score=0.91",
        "AssertionError: Tensor-likes are not close!\n\nMismatched elements: 1 / 4",
        "torch.OutOfMemoryError: CUDA out of memory. Tried to allocate 2.00 GiB",
        "RuntimeError: DefaultCPUAllocator: can't allocate memory",
        "java.lang.OutOfMemoryError: Java heap space",
        "worker 'gw3' crashed while running 'test_x.py::test_y'",
        "RuntimeError: DataLoader worker (pid 12) exited unexpectedly",
        "Segmentation fault (core dumped)",
        "TIMEOUT",
        "Failed: Timeout >300.0s",
        "AssertionError",
        "LoweringException: AssertionError:",
        "java.lang.NullPointerException",
        "assert 1 == 2",
        "AssertionError: 'left' != 'right'",
        "AssertionError: False is not true",
        "org.junit.ComparisonFailure: expected:<left> but was:<right>",
        "CppCompileError: C++ compile error",
        "NotImplementedError: Eager model failed to run",
        "Process completed with exit code 1.",
        "CalledProcessError: Command '['make']' returned non-zero exit status 2.",
        'Command "make" returned status code 2',
        "KeyError: 3",
        "N/A",
    ],
)
def test_generic_text_has_a_headline_but_joins_nothing(message):
    error = describe(message, "resnet50")
    assert error.signature == ""
    assert error.headline


def test_no_message_is_no_error():
    assert describe("", "") == Error(signature="", headline="")


PIECES = [ROOT, FROM, DURING, traceback(""), "Caused by: ", "Error:", "\n", "\r", "\ud800", "x" * 400]


@settings(derandomize=True, database=None, deadline=None)
@given(st.lists(st.sampled_from(PIECES) | st.text()).map("".join), st.text(max_size=3))
def test_any_message_gives_short_single_lines(message, name):
    error = describe(message, name)
    assert len(error.signature) <= 200
    assert len(error.headline) <= 300
    assert "\n" not in error.signature + error.headline
