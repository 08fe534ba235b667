import json
import zipfile

import pytest

from engine.ingest import limits
from engine.ingest.reading import Skip
from engine.store import LIVE, Giver, NewText, Origin, Outcome

ANA = "1100000000000000001"
MESSAGE_ID = 469641859543728149


def messages(number, text):
    return json.dumps([{"ID": number, "Timestamp": "2018-07-19 23:09:04", "Contents": text}])


def channel(guild):
    return json.dumps({"type": 0, "name": "general", "guild": {"id": guild, "name": "Allotment"}})


def package(top="Messages", account="Account"):
    return {
        "README.txt": "Welcome to your data package",
        f"{account}/user.json": json.dumps({"id": ANA, "email": "ana@example.com"}),
        "Activities/games/poker/user.json": json.dumps({"id": "5"}),
        "Activity/events.json": json.dumps({"member": "spy", "text": "a login"}),
        f"{top}/index.json": "{}",
        f"{top}/c71/channel.json": channel("900"),
        f"{top}/c71/messages.json": messages(MESSAGE_ID, "007"),
        f"{top}/72/channel.json": channel("900"),
        f"{top}/72/messages.csv": "ID,Timestamp,Contents,Attachments\r\n"
        '3,2020-01-02 03:04:06+00:00,"two\nlines",\r\n2,2020-01-02 03:04:05.678000+00:00,null,\r\n',
        f"{top}/c73/channel.json": channel("901"),
        f"{top}/c73/messages.json": messages(4, "elsewhere"),
        f"{top}/c74/channel.json": json.dumps({"type": "DM", "recipients": [ANA, "2"]}),
        f"{top}/c74/messages.json": messages(5, "private"),
        f"{top}/c75/channel.json": channel("900"),
        f"{top}/c76/channel.json": json.dumps({"type": 11}),
        f"{top}/c76/messages.json": messages(6, "of no known server"),
    }


@pytest.fixture
def zipped(tmp_path):
    def zipped(files, prefix=""):
        with zipfile.ZipFile(tmp_path / "package.zip", "w", zipfile.ZIP_DEFLATED) as archive:
            for name, content in files.items():
                archive.writestr(prefix + name, content)
        return tmp_path / "package.zip"

    return zipped


@pytest.mark.parametrize("names", [("messages", "account"), ("メッセージ", "Compte")])
@pytest.mark.parametrize("form", ["zip", "zipped folder", "folder"])
def test_only_this_servers_messages_are_taken(save, zipped, run, stored, tmp_path, form, names):
    if form == "folder":
        for name, content in package(*names).items():
            save(f"inbox/package/{name}", content)
        summary = run(tmp_path / "inbox")
    else:
        summary = run(zipped(package(*names), "package/" if form == "zipped folder" else ""))

    assert summary.counts == {Outcome.ADDED: 3, Skip.OTHER_SERVER: 2, Skip.DIRECT: 1}
    assert summary.problems == summary.passed_over == []
    assert stored() == {ANA: ["007", "null", "two\nlines"]}
    assert stored("message_id") == {ANA: [str(MESSAGE_ID), "2", "3"]}
    assert stored("origin") == {ANA: [Origin.OWN] * 3}


def test_all_servers_still_leaves_out_direct_messages(zipped, run, stored):
    run(zipped(package()), all_servers=True)
    assert set(stored()[ANA]) == {"007", "null", "two\nlines", "elsewhere"}


def test_what_the_bot_saw_live_becomes_own(zipped, run, store, stored):
    store.members.join("900", ANA, [LIVE], Giver.MEMBER)
    store.texts.add("900", [NewText(ANA, "007", Origin.DISCORD_API, str(MESSAGE_ID))], LIVE)
    counts = run(zipped(package())).counts
    assert (counts[Outcome.ADDED], counts[Outcome.MADE_OWN]) == (2, 1)
    assert stored("origin") == {ANA: [Origin.OWN] * 3}


def test_the_owner_comes_from_the_account_or_else_from_member(zipped, run, stored):
    files = package()
    assert f"package of {ANA}, not of 2" in run(zipped(files), member="2").problems[0]
    del files["Account/user.json"]
    assert "with --member" in run(zipped(files)).problems[0]
    assert stored() == {}
    run(zipped(files), member="2")
    assert list(stored()) == ["2"]


def test_a_broken_channel_does_not_stop_the_others(zipped, run, stored):
    [problem] = run(zipped(package() | {"Messages/c71/messages.json": '[\n{"ID": '})).problems
    assert "messages.json, line 2" in problem
    assert stored() == {ANA: ["null", "two\nlines"]}


@pytest.mark.parametrize("name", ["Messages/c71/messages.json", "Messages/72/messages.csv"])
def test_one_file_of_a_package_asks_for_the_whole(save, run, name):
    assert "whole ZIP or folder" in run(save(name, package()[name]), member=ANA).problems[0]


def test_expansion_is_limited_but_only_for_what_is_read(zipped, run, monkeypatch):
    monkeypatch.setattr(limits, "ZIP_FREE_BYTES", 0)
    huge = " " * 10_000_000
    assert run(zipped(package() | {"Activity/events.json": huge})).problems == []
    [problem] = run(zipped(package() | {"Messages/c71/messages.json": huge})).problems
    assert "limit of 500 times its own size" in problem


def test_an_unfinished_download_is_named(zipped, run):
    file = zipped(package())
    file.write_bytes(file.read_bytes()[:900])
    assert "package.zip: the archive is damaged or cut short" in run(file).problems[0]


@pytest.mark.parametrize("method", [zipfile.ZIP_DEFLATED, zipfile.ZIP_LZMA, zipfile.ZIP_ZSTANDARD])
def test_a_damaged_entry_is_named(tmp_path, run, method):
    file = tmp_path / "chat.zip"
    with zipfile.ZipFile(file, "w", method) as archive:
        archive.writestr("chat.txt", "".join(f"line {number}\n" for number in range(999)))
    whole = file.read_bytes()
    file.write_bytes(whole[:50] + b"\xff" * 40 + whole[90:])
    assert "the archive is damaged" in run(file, member=ANA).problems[0]
