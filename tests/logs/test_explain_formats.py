"""Typed examples of tools that have no fixture. `=>` marks the line that states the cause."""

import pytest

from bot.logs.explain import explain_text

BEFORE = "error: could not lock the cache\ntravis_time:start:0a\r\x1b[0K$ ./ci.sh\n"
AFTER = '\nThe command "./ci.sh" exited with 1.\n\nDone. Your build exited with 1.\n'
LOGS = {
    "ghc": "=>src/A.hs:3:1: error:\n    Variable not in scope: x\n",
    "ghc-span": "=>src/A.hs:(3,1)-(4,9): error:\n    Non-exhaustive\n",
    "ghc-old": "=>src/A.hs:3:1:\n    Not in scope: x\n",
    "cabal": "=>cabal: Could not resolve dependencies:\n[__0] trying: a-1.0\n",
    "stack": "=>Error: While constructing the build plan, the following exceptions were encountered:\n",
    "hspec": "Failures:\n\n=>  test/Spec.hs:9:5:\n  1) A adds\n    expected: 3\n\n2 examples, 1 failure\n",
    "tasty": "=>  adds: FAIL (0.01s)\n    wanted 3\n\n1 out of 9 tests failed (0.02s)\n",
    "mix": "=>** (Mix) mix format failed due to --check-formatted.\n",
    "mix-warning": "=>Compilation failed due to warnings while using the --warnings-as-errors option\n",
    "eunit": "=>a_tests: add_test...*failed*\nin function a:add/2\n  Failed: 1.  Skipped: 0.  Passed: 3.\n",
    "common-test": "=>%%% a_SUITE ==> add: FAILED\n===> Failures occurred running tests: 1\n",
    "rebar": "=>===> Failed to fetch and copy dep: {git,a}\n",
    "sbt": "=>[info] - adds *** FAILED ***\n[info] *** 1 TEST FAILED ***\n[error] Failed tests:\n",
    "sbt-dependency": "=>[error] (update) sbt.librarymanagement.ResolveException: unresolved dependency: a\n",
    "clojure": "=>Syntax error compiling at (a/core.clj:3:1).\nUnable to resolve symbol: x\n",
    "dart-analyzer": "=>  error • Undefined name 'x' • lib/a.dart:3:1 • undefined_identifier\n",
    "dart-test": "=>00:02 +3 -1: adds [E]\n  Bad state\n00:03 +9 -1: Some tests failed.\n",
    "r": "=>Error in library(a) : could not find it\nExecution halted\n",
    "r-check": "=>* checking Rd files ... WARNING\nStatus: 1 WARNING\nFound warnings, treating as errors\n",
    "lua": "=>lua: a.lua:3: attempt to call a nil value\nstack traceback:\n",
    "busted": "=>Failure → spec/a_spec.lua @ 3\nadds\n",
    "luacheck": "=>    a.lua:3:7: unused variable x\n\nTotal: 1 warning / 0 errors in 2 files\n",
    "perl": "=>#   Failed test 'adds'\nDubious, test returned 1\nResult: FAIL\n",
    "perl-die": '=>Can\'t call method "a" on an undefined value at ./run line 3, <IN> line 9.\n',
    "xcpretty": "=>❌  /src/My App/A.m:3:1: use of undeclared identifier 'x'\n** BUILD FAILED **\n",
    "nunit": "=>1) Failed : A.Tests.Adds\n  wanted 3\n",
    "tex": "=>! Paragraph ended before \\a was complete.\n! Emergency stop.\n",
    "tex-file-line": "=>./a.tex:3: Undefined control sequence.\n",
    "ocaml": 'File "a.ml", line 3, characters 1-2:\n=>Error: Unbound value x\n',
    "d": "=>a.d(3,1): Error: undefined identifier x\n",
    "julia": "=>adds: Test Failed at /src/test/runtests.jl:3\nERROR: LoadError: Some tests did not pass\n",
    "long-command": '=>Error: a\nfi" exited with 1.\nError: b\n' + "work\n" * 9 + "fatal: c\n",
    "ruby-load": "=>LoadError: cannot load such file -- a\n",
    "ansible": '=>fatal: [host]: FAILED! => {"msg": "no"}\n',
    "own-sentence": "=>The changelog has no entry for 1.2\n",
    "own-sentence-crlf": "=>cannot read the schema\r\n" + "closing\r\n" * 20,
    "own-log": "=>12:00:01.123 [main] ERROR a.Main - no schema\n" + "closing\n" * 30,
    "rake": "rake aborted!\n=>Don't know how to build task 'a'\n/gems/rake.rb:3:in `run'\n",
    "own-option": "=>tool: unrecognized option '--fast'\nusage: tool [-h]\n",
}


@pytest.mark.parametrize("name", LOGS)
def test_the_marked_line_is_the_answer(name):
    above, _, below = (BEFORE + LOGS[name] + AFTER).partition("=>")
    finding = explain_text(above + below)
    assert finding
    assert finding.line == above.count("\n") + 1, finding.text
