"""Pieces of JSON that many replies share."""

import zlib


def timestamp(moment):
    return moment and moment.strftime("%Y-%m-%dT%H:%M:%SZ")


def identity(name):
    number = zlib.crc32(name.encode())
    return {"id": number, "node_id": f"N_{number}"}


def user(state, login):
    if login is None:
        return None
    url = f"{state.url}/users/{login}"
    lists = "events followers following gists organizations received_events repos starred subscriptions"
    return {
        **identity(login),
        **{f"{name}_url": f"{url}/{name}" for name in lists.split()},
        "login": login,
        "type": "Bot" if login.endswith("[bot]") else "User",
        "url": url,
        "html_url": f"{state.web_url}/{login}",
        "avatar_url": f"{state.web_url}/{login}.png",
        "gravatar_id": "",
        "site_admin": False,
    }
