"""Leases, outages, time limits and shutting down."""

import fcntl

import pytest

from tests.server.process import wait_for

# A grandchild that ignores SIGTERM, and holds a lock for as long as it lives.
STUBBORN = """(trap '' TERM; exec 9> "$LAB/lock"; flock 9; touch "$LAB/started"; exec sleep 600) &
until [ -e "$LAB/started" ]; do sleep 0.05; done
"""


def has_ended(lab):
    with (lab.folder / "lock").open("a") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return False
    return True


def start_long_job(lab):
    lab.queue()
    runner = lab.start(run=STUBBORN + "wait")
    wait_for((lab.folder / "started").exists, "the job to start")
    return runner


@pytest.mark.parametrize(("ending", "limit", "status"), [("wait", "2s", "timeout"), ("true", "1h", "pass")])
def test_no_process_outlives_the_run(lab, ending, limit, status):
    (result,) = lab.answer(run=STUBBORN + ending, run_timeout=limit)["results"]
    assert result["status"] == status
    wait_for(lambda: has_ended(lab), "the grandchild to end")


def test_sigterm_ends_the_job_and_blames_no_commit(lab):
    assert start_long_job(lab).stop() == 0
    wait_for(lambda: has_ended(lab), "the grandchild to end")
    assert (lab.answers, lab.checkout.exists()) == ([], False)


def test_a_job_outlasts_failed_heartbeats_but_stops_when_it_is_gone(lab):
    lab.faults["heartbeat"] += [0, 503]
    runner = start_long_job(lab)
    assert wait_for(lambda: lab.heartbeats, "a heartbeat")[0] == {"job": "job-secret"}
    assert not has_ended(lab)

    lab.faults["heartbeat"].append(410)
    wait_for(lambda: "the job is gone" in runner.output and has_ended(lab), "the job to be dropped")
    lab.queue(job="next", nightly="unknown")
    assert [answer["job"] for answer in wait_for(lambda: lab.answers, "the next answer")] == ["next"]


def test_it_outlasts_an_outage_and_builds_a_commit_once_in_a_row(lab):
    lab.faults["lease"] += [0, 502, 404]
    lab.faults["nightly"] += [0, 503]
    first, second = lab.head, lab.repo.commit()
    for commit in (first, first, second):
        lab.queue(commit=commit)
    lab.start(
        build='echo $RERUN_COMMIT >> "$LAB/builds"; test ! -e built; touch built', top={"keep_build": "0.1s"}
    )
    wait_for(lambda: len(lab.answers) == 3, "three answers")
    assert [answer["results"][0]["status"] for answer in lab.answers] == ["pass"] * 3
    assert (lab.folder / "builds").read_text().split() == [first, second]
    wait_for(lambda: not lab.checkout.exists(), "the idle runner to clean up")


def test_refused_results_become_an_error(lab):
    lab.faults["nightly"].append(413)
    assert "the results were refused" in lab.answer()["error"]


def test_once_fails_if_the_answer_is_not_delivered(lab):
    lab.faults["nightly"].append(403)
    lab.queue()
    runner = lab.start("--once")
    assert runner.wait() == 1
    assert "the answer was not delivered" in runner.output


@pytest.mark.parametrize("token", ["", "wrong"])
def test_a_bad_token_ends_it_with_the_name_of_the_variable(lab, token):
    runner = lab.start(environ={"NIGHTLYBOT_RUNNER_TOKEN": token})
    assert runner.wait() == 1
    assert "NIGHTLYBOT_RUNNER_TOKEN" in runner.output
    assert "Traceback" not in runner.output


def test_it_takes_no_work_folder_that_is_in_use(lab):
    first = lab.start()
    wait_for(lambda: "Waiting for jobs" in first.output, "the first runner")
    for top, cause in (({}, "another runner is using it"), ({"work": "source"}, "holds other files")):
        second = lab.start("--once", top=top)
        assert second.wait() == 1
        assert cause in second.output
