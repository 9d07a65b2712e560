import subprocess

import pytest

from bot.results.model import CaseKey
from bot.rules.match import Facts
from bot.rules.repro import repro_command


def repro(template, name="resnet50", commit="621c801"):
    key = CaseKey("torchbench", name, (("dtype", "amp"),))
    return repro_command(template, Facts("acme/torch", "cpu", "", key, "fail", "oops"), commit)


def test_values_and_defaults_are_filled_in():
    filled = repro("run {suite} {name} {nightly} {commit} {status} {dtype:float32} {shape:static}\n")
    assert filled.command == "run torchbench resnet50 cpu 621c801 fail amp static"
    assert filled.runnable


def test_a_command_with_a_gap_is_not_runnable():
    filled = repro("run {thread} {commit} {thread}", commit="")
    assert filled.missing == ("thread", "commit")
    assert not filled.runnable
    assert not repro("").runnable


def test_the_shells_own_braces_are_left_alone():
    template = r"""${name} "${HOME:-/}" {a,b} {} \{name} ${{ env.X }}"""
    assert repro(template) == (template, ())
    assert repro("awk '{{print}}'").command == "awk '{print}'"


@pytest.mark.parametrize(
    "name", ["a b", 't[it\'s-"x"]', "$(echo x)`echo y`$HOME!", "a\\", "; echo x #", "{dtype}"]
)
@pytest.mark.parametrize(
    "template",
    [
        "printf %s {name}",
        "printf %s '{name}'",
        'printf %s "{name}"',
        'printf %s "$(printf %s {name})"',
        'printf %s "$(printf %s "{name}")"',
        "# don't mind this\nprintf %s {name}",
        ': "it\'s" \\" `true` $((1 << 2)) ${#HOME} a#b; printf %s {name}',
    ],
)
def test_the_shell_receives_the_value_unchanged(template, name):
    filled = repro(template, name)
    assert filled.runnable
    assert subprocess.check_output(["sh", "-c", filled.command], text=True) == name


@pytest.mark.parametrize("template", ["`run {name}`", "cat <<END\n{name}\nEND", "$'{name}'", "${A:-{name}}"])
def test_only_plain_values_go_where_quotes_do_not_work(template):
    assert repro(template, "a b").missing == ("name",)
    assert repro(template).command == template.replace("{name}", "resnet50")


def test_control_characters_are_never_put_in_a_command():
    assert repro("run {name}", "a\nb").missing == ("name",)
