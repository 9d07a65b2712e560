import stat
import tarfile
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.errors import UserError
from bot.results import archive
from bot.results.archive import is_archive, sources_in
from tests.archives import tarred, zipped

both = pytest.mark.parametrize("pack", [zipped, tarred])
ENTITY = '<?xml version="1.0"?><!DOCTYPE a [<!ENTITY b "c">]><testsuite name="&b;"/>'


def unpack(content, warnings=None, top=""):
    sources = sources_in(content, ([] if warnings is None else warnings).append, top)
    return {source.label: source.text(print) for source in sources}


@both
def test_files_come_as_from_a_folder(pack):
    content = pack({"./b/x.csv": "1", "a\\y.csv": "2", "b/._x.csv": "", "__MACOSX/z": "", ".git/HEAD": ""})
    assert is_archive(content)
    assert list(unpack(content, top="top").items()) == [("top/a/y.csv", "2"), ("top/b/x.csv", "1")]


@both
@pytest.mark.parametrize("name", ["../x", "a/../../x", "/x", "..\\x", "C:\\x", ".hidden/../../x"])
def test_a_path_that_escapes_is_refused(pack, name):
    with pytest.raises(UserError, match="leads out"):
        unpack(pack({"fine.csv": "", name: ""}))


@pytest.mark.parametrize("kind", [tarfile.SYMTYPE, tarfile.LNKTYPE, tarfile.CHRTYPE, tarfile.FIFOTYPE])
def test_a_tar_holds_only_plain_files(kind):
    with pytest.raises(UserError, match="'x' is a link or a special file"):
        unpack(tarred({"x": ""}, kind=kind))


def test_a_link_in_a_zip_is_refused():
    info = zipfile.ZipInfo("x")
    info.external_attr = (stat.S_IFLNK | 0o777) << 16
    with pytest.raises(UserError, match="is a link"):
        unpack(zipped({info: "target"}))


@both
def test_bombs_are_refused(pack, monkeypatch):
    with pytest.raises(UserError, match="times its size"):
        unpack(pack({"x.log": bytes(20 * 2**20)}))
    with pytest.raises(UserError, match="64 folders"):
        unpack(pack({"a/" * 70 + "x": ""}))
    with pytest.raises(UserError, match="yet more archives"):
        unpack(pack({"a.zip": zipped({"b.zip": zipped({"c": ""})})}))
    monkeypatch.setattr(archive, "MAX_MEMBERS", 3)
    with pytest.raises(UserError, match="more than 3 members"):
        unpack(pack(dict.fromkeys("abcd", "")))
    monkeypatch.setattr(archive, "MAX_UNPACKED", 2**20)
    with pytest.raises(UserError, match="more than 1 MiB"):
        unpack(pack({"a": bytes(2**19), "b": bytes(2**19 + 1)}))


def test_a_zip_that_understates_a_size_is_refused():
    content = zipped({"x": bytes(70_000)}).replace((70_000).to_bytes(4, "little"), (9).to_bytes(4, "little"))
    with pytest.raises(UserError, match="damaged"):
        unpack(content)


def test_a_method_without_a_bound_is_refused():
    with pytest.raises(UserError, match="neither stored nor deflated"):
        unpack(zipped({"x": "1"}, zipfile.ZIP_BZIP2))


def test_an_inner_archive_is_named_and_left_shut():
    warnings = []
    assert unpack(zipped({"trace.zip": zipped({"a": ""}), "x": "1"}), warnings) == {"x": "1"}
    assert warnings == ["passed over trace.zip: an archive inside an archive is not unpacked"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_an_entity_is_refused_but_not_a_mention_of_one(encoding):
    with pytest.raises(UserError, match="declares an XML entity"):
        unpack(zipped({"a.xml": ENTITY.encode(encoding)}))
    assert list(unpack(zipped({"a.xml": f"<a><![CDATA[{ENTITY}]]></a>".encode(encoding)}))) == ["a.xml"]


def test_a_damaged_tar_header_does_not_pass_for_the_end():
    content = tarred({"first": "1", "second": "2"}, "w").replace(b"second", b"sec0nd")
    with pytest.raises(UserError, match="damaged"):
        unpack(content)


FILES = {"a/x.csv": "name,accuracy\n" * 9, "b.xml": "<a/>"}


@settings(derandomize=True, max_examples=300, deadline=None)
@given(
    st.sampled_from([zipped(FILES), tarred(FILES), tarred(FILES, "w")[:2560]]),
    st.integers(0, 2560),
    st.binary(max_size=4),
)
def test_damage_gives_files_or_a_clear_error(content, at, patch):
    at %= len(content)
    damaged = content[:at] + (patch + content[at + len(patch) :] if patch else b"")
    try:
        outcome = f"{len(sources_in(damaged, print))} files"
    except UserError as error:
        outcome = str(error)
    assert outcome.startswith(("archive: ", "0 files", "1 files", "2 files"))
