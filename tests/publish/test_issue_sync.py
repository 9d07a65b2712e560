import pytest

from tests.nights import KEY_ERROR, REPO, TYPE_ERROR, day, night, result, sha, story


def test_open_update_and_close(bot):
    bot.set_rules("owners:\n  - {match: {name: bert}, cc: [acme/nlp], labels: [nlp]}\n", labels="[nightly]")
    bot.send(*story(KEY_ERROR, resnet="PFFFP", bert="PPFFP"))
    [issue] = bot.issues
    assert (issue.state, issue.state_reason, issue.labels) == ("closed", "completed", ["nightly", "nlp"])
    assert ["@acme/nlp" in issue.comments[0].body, "Fixed" in issue.comments[1].body] == [True, True]
    assert len(issue.comments) == 2


def test_a_quiet_night_is_one_edit_and_a_repeat_writes_nothing(bot):
    *earlier, last = story(resnet="PFF")
    bot.send(*earlier)
    before = len(bot.hub.writes)
    bot.send(last, last, last | {"id": "another upload"})
    assert [write.method for write in bot.hub.writes[before:]] == ["PATCH"]


@pytest.mark.parametrize("after_effect", [False, True])
@pytest.mark.parametrize(
    ("method", "path"), [("POST", "/issues$"), ("POST", "/comments$"), ("PATCH", "/issues")]
)
def test_a_502_ends_in_one_issue_and_one_comment(bot, method, path, after_effect):
    bot.hub.fail(method, path, after_effect=after_effect)
    bot.send(*story(resnet="PFP"))
    assert [(issue.state, len(issue.comments)) for issue in bot.issues] == [("closed", 1)]


def test_an_empty_listing_is_not_trusted_at_once(bot):
    bot.send(*story(resnet="P"))
    bot.hub.lag_listings(times=1)
    bot.hub.fail("POST", "/issues$", after_effect=True)
    bot.upload(night(2, result("resnet")))
    for _ in range(3):
        bot.work(rounds=1)
        bot.now -= 59
    assert (len(bot.issues), bot.status["pending"]) == (1, 0)


def test_work_waits_while_github_is_down_and_then_tells_the_whole_story(bot):
    bot.hub.down()
    bot.send(*story(resnet="PFP"))
    assert bot.status["pending"] > 0
    bot.hub.up()
    assert bot.work() == {"pending": 0, "failed": 0}
    assert [(issue.state, len(issue.comments)) for issue in bot.issues] == [("closed", 1)]


def test_a_refusal_is_shown_blocks_nothing_else_and_is_tried_again_the_next_night(bot):
    failures = [result("resnet", message=KEY_ERROR), result("bert", message=TYPE_ERROR)]
    bot.hub.fail("POST", "/issues$", status=403)
    bot.send(night(1, result("bert", "pass")), night(2, *failures))
    assert (len(bot.issues), bot.status) == (1, {"pending": 0, "failed": 1})
    bot.send(night(3, *failures))
    assert (len(bot.issues), bot.status) == (2, {"pending": 0, "failed": 0})


def test_peoples_text_titles_and_labels_stay(bot):
    bot.set_rules(labels="[nightly]")
    one, two, three = story(resnet18="PFF", resnet50="PFP")
    bot.send(one, two)
    [issue] = bot.issues
    bot.hub.person_edits(REPO, 1, title="Mine", body=f"above\n{issue.body}\nbelow".replace("\n", "\r\n"))
    bot.hub.person_removes_label(REPO, 1, "nightly")
    bot.hub.person_adds_label(REPO, 1, "triaged")
    bot.send(three)
    assert (issue.title, issue.labels) == ("Mine", ["triaged"])
    assert (issue.body[:5], issue.body[-5:]) == ("above", "below")
    assert f"fixed in {day(3)}" in issue.body


def test_links_between_issues_use_githubs_numbers(bot):
    bot.hub.person_opens(REPO, "Someone's issue")
    bot.send(*story(KEY_ERROR, resnet="PF"), night(3, result("resnet", message=TYPE_ERROR)))
    _, old, new = bot.issues
    assert "moved to #3" in old.body
    assert "| #3 |" in old.comments[0].body
    assert "from #2" in new.body


def history(bot, between):
    middle = [
        (f"{at:040x}"[::-1], f"Change {at} for @acme/all (#{at})", "author") for at in range(1, between + 1)
    ]
    bot.hub.add_commits(REPO, [(sha(1), "Good", "author"), *middle, (sha(2), "Bad", "author")])


def test_one_commit_in_the_range_is_named(bot):
    history(bot, 0)
    bot.send(*story(resnet="PF"))
    assert f"Suspected guilty commit: [`{sha(2)[:10]}`]" in bot.issues[0].body


def test_a_long_range_is_paged_and_logged_without_mentions(bot):
    history(bot, 259)
    bot.send(*story(resnet="PF"))
    body = bot.issues[0].body
    assert ["260 commits" in body, "Change 259 " in body, "guilty" in body] == [True, True, False]
    assert "@acme" not in body


def test_an_issue_is_filed_without_its_log_and_completed_later(bot):
    history(bot, 2)
    bot.hub.fail("GET", "/compare/", times=None)
    bot.send(*story(resnet="PF"))
    [issue] = bot.issues
    assert "has not been fetched" in issue.body
    bot.hub.heal()
    bot.work()
    assert ("Change 2 " in issue.body, issue.comments) == (True, [])
