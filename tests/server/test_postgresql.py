from tests.nights import REPO
from tests.server.harness import Server
from tests.server.stories import nights


def test_nothing_is_kept_on_disk_and_an_outage_is_a_503_that_passes(tmp_path, hub, postgres):
    environ = hub.environ() | {
        "NIGHTLYBOT_DATABASE_URL": postgres.new_database(),
        "NIGHTLYBOT_UPLOAD_TOKEN": "",
    }
    good, bad = nights(REPO, resnet="PF")
    with Server(tmp_path, environ) as server:
        server.list_repo(REPO)
        server.start()
        server.environ["NIGHTLYBOT_UPLOAD_TOKEN"] = server.run("show-token", "upload").strip()
        server.send(good)
        postgres.stop()
        try:
            assert server.upload(bad).status_code == 503
        finally:
            postgres.start()
        server.send(bad)
    assert (len(hub.issues(REPO)), server.data.exists()) == (1, False)
