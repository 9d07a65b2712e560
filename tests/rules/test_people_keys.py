import pytest

from bot.rules.load import RulesError, parse_rules


def test_a_command_has_the_role_given_or_none():
    rules = parse_rules({"a.yml": "commands: {mute: Triage, accept: nobody, split: }"})
    roles = [rules.command_role(name) for name in ("mute", "Accept", "split", "status", "dance")]
    assert roles == ["triage", "nobody", None, None, None]


def test_subscribers_add_up_across_files_and_spellings():
    rules = parse_rules(
        {
            "a.yml": "subscribers: {'module: Vision': '@ada', 3.10: [cy]}",
            "b.yml": "subscribers: {'module: Vision': bo, 'MODULE: vision': [ADA, acme/vision]}",
        }
    )
    assert rules.subscribers("module: vision") == ["ada", "bo", "acme/vision"]
    assert rules.subscribers("3.10") == ["cy"]
    assert rules.subscribers("other") == []


def test_repos_lists_a_repository_without_a_nightly():
    rules = parse_rules({"a.yml": "repos: Acme/Torch", "b.yml": "repos: acme/audio"})
    assert rules.repos() == ["acme/audio", "acme/torch"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("commands: {mut: write}", "did you mean 'mute'"),
        ("commands: {mute: owner}", "commands.mute: expected 'anyone', 'read'"),
        ("subscribers: {bug: ada bo}", "is not a GitHub login"),
        ("repos: [torch]", "is not a repository"),
    ],
)
def test_mistakes_are_named(text, cause):
    with pytest.raises(RulesError, match=cause):
        parse_rules({"a.yml": text})
