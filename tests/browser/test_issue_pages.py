import re

import pytest
from click.testing import CliRunner

from bot.cli.status import status
from tests.nights import KEY_ERROR, night, result

expect = pytest.importorskip("playwright.sync_api").expect

PHONE = {"viewport": {"width": 375, "height": 700}}


@pytest.fixture(scope="module")
def long_log(site):
    """The page of an issue whose log has its cause far from both ends."""
    lines = [f"step {number} <script>alert(1)</script>" for number in range(1, 4001)]
    lines[2500:2503] = ["Traceback (most recent call last):", '  File "run.py", line 1, in main', KEY_ERROR]
    site.upload(night(1, result("resnet", log="\n".join(lines)), repo="acme/logs", nightly="logs"))
    site.settle()
    return "/issues/acme/logs/1"


def test_signing_in_and_out_by_keyboard(visit, site):
    page = visit("/sign-in?next=/operations", signed_in=False)
    page.get_by_label("Admin token").fill(site.token("admin"))
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", level=1)).to_have_text("Operations")
    page.get_by_role("button", name="Sign out").press("Enter")
    expect(page.get_by_role("heading", level=1)).to_have_text("Sign in")
    assert page.request.get("/operations").status == 401


def test_from_the_list_to_why_an_issue_is_still_open(visit):
    page = visit("/issues")
    page.get_by_label("State").select_option("open")
    page.get_by_role("button", name="Show").click()
    expect(page).to_have_url(re.compile("state=open"))
    assert set(page.locator(".issue-list .state").all_inner_texts()) == {"open"}
    page.locator(".issue-list a").first.click()
    expect(page.locator(".standing")).to_contain_text("Not closed yet, because")
    expect(page.locator(".timeline .why").first).to_contain_text("Why:")


@pytest.mark.parametrize("screen", [{}, PHONE])
def test_the_log_opens_at_its_cause(visit, long_log, screen):
    page = visit(long_log, **screen)
    page.goto(page.locator("a", has_text="full log").first.get_attribute("href"))
    expect(page.locator(".is-cause")).to_contain_text(KEY_ERROR)
    expect(page.locator(".is-cause")).to_be_in_viewport()
    page.get_by_role("link", name="Next").click()
    expect(page.locator("#L3001")).to_contain_text("step 3001 <script>")


def test_no_page_scrolls_sideways_on_a_phone(visit, long_log):
    page = visit("/issues", **PHONE)
    issues = [link.get_attribute("href") for link in page.locator(".issue-list a").all()]
    for path in ["/issues", "/operations", long_log, *issues[:3]]:
        page.goto(path)
        assert page.locator("html").evaluate("root => root.scrollWidth") <= 375, path


def test_the_terminal_shows_the_same_nightlies(site, long_log):
    def run(token):
        return CliRunner().invoke(status, ["--server", site.url], env={"NIGHTLYBOT_ADMIN_TOKEN": token})

    assert "0.0% passed; 1 new, 0 fixed, 0 still failing; 1 open issue" in run(site.token("admin")).output
    assert "check NIGHTLYBOT_ADMIN_TOKEN" in str(run(site.token("upload")).exception)
