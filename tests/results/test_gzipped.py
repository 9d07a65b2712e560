import gzip

import pytest

from bot.results import gzipped


@pytest.mark.parametrize("size", [0, 1000, 1001, 3 * 2**20])
def test_what_is_measured_first_comes_out_whole(monkeypatch, size):
    monkeypatch.setattr(gzipped, "HELD_UNMEASURED", 1000)
    plain, sizes = (bytes(range(256)) * (size // 256 + 1))[:size], [0]
    in_two_members = gzip.compress(plain[:500]) + gzip.compress(plain[500:])
    assert (gzipped.gunzip_checked(in_two_members, sizes.append), sizes[-1]) == (plain, size)
