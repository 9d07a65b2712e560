from bot.culprit.clues import Clues, files_in, identifiers_in
from bot.culprit.messages import cancelled, pull_request_of
from bot.culprit.ranking import rank, reading_order
from bot.results.commits import ChangedFile, Commit, CommitDetails
from tests.nights import sha

CLUES = Clues(
    files=("/env/site-packages/torch/kernel/conv.py", "/env/site-packages/torch/graph.py"),
    identifiers=("get_origin",),
    cases=("resnet50",),
    paths=("aten/ops/",),
)


def history(*changes):
    """From (message, {path: patch}), numbered from 1."""
    details = {}
    for number, (message, files) in enumerate(changes, 1):
        commit = Commit(sha(number), message.partition("\n")[0], "ann", None)
        details[commit.sha] = CommitDetails(commit, message, "ann", [ChangedFile(*f) for f in files.items()])
    return [one.commit for one in details.values()], details


def outstanding(*changes):
    return [(one.commit.subject, one.reasons[0].kind) for one in rank(CLUES, *history(*changes)).outstanding]


def test_each_kind_of_evidence_counts_and_look_alikes_do_not():
    assert outstanding(
        ("same file name", {"other/conv.py": "+x", "conv.py": "+x"}),
        ("context, and a longer word", {"a.py": " get_origin()\n+get_origins()"}),
        ("for resnet50", {"a.py": "+x"}),
        ("body\n\nDrops get_origin.", {"a.py": "+x"}),
        ("outer", {"src/torch/graph.py": "+x"}),
        ("diff", {"a.py": "-def get_origin():"}),
        ("tied", {"aten/ops/nms.cpp": ""}),
        ("inner", {"torch/kernel/conv.py": "+x"}),
    ) == [
        ("inner", "raised"),
        ("outer", "traceback"),
        ("diff", "diff"),
        ("tied", "rules"),
        ("for resnet50", "case"),
        ("body", "message"),
    ]


def test_what_every_commit_shares_singles_out_none():
    assert outstanding(*[("Change", {"a.py": "+get_origin()"})] * 12) == []


def test_docs_and_reverted_commits_are_less_likely_than_unknown_ones():
    ranking = rank(
        CLUES,
        *history(
            ("Explain get_origin", {"docs/a.py": "+get_origin", "README.md": "+x"}),
            ("Rework", {"torch/kernel/conv.py": "+x"}),
            (f"Back out\n\nThis reverts commit {sha(2)}.", {"torch/kernel/conv.py": "-x"}),
            ("Other", {"b.py": "+x"}),
        ),
    )
    assert (ranking.outstanding, ranking.suspects[0].commit.subject) == ([], "Other")


def test_a_reverted_revert_leaves_the_commit_standing():
    commits, _ = history(("X (#1)", {}), ('Revert "X (#1)"', {}), ('Revert "Revert "X (#1)"" (#3)', {}))
    assert cancelled(commits, {}) == {sha(2), sha(3)}


def test_subjects_decide_what_is_read_first():
    commits, _ = history(("Lint", {}), ("[kernel] Faster conv", {}), ("Rename get_origin", {}))
    assert [commit.sha for commit in reading_order(CLUES, commits)] == [sha(3), sha(2), sha(1)]


def test_clues_from_text():
    text = 'File "a/b.py", line 3\n  x.y()\nsrc\\c.cpp:12: error at 10.0.0.1:80, see d.py'
    assert files_in(text) == ["src/c.cpp", "a/b.py"]
    error = "TypeError: conv2d() of 'NoneType' got an unexpected argument 'groups' in TensorBox.get_size"
    assert identifiers_in(error) == ["conv2d", "groups", "TensorBox", "get_size"]


def test_pull_request_numbers():
    subjects = ['Revert "X (#1)" (#2)', "Merge pull request #3 from a/b", "Fix #4"]
    assert list(map(pull_request_of, subjects)) == [2, 3, None]
    assert pull_request_of("X", "X\n\nPull Request resolved: https://github.com/a/b/pull/5\n") == 5
