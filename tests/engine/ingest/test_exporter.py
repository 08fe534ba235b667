import json
from datetime import UTC, datetime

import pytest

from engine.ingest.reading import Skip
from engine.store import Origin, Outcome

ANA = "1100000000000000001"


def message(number, content, author=ANA, bot=False, **others):
    return {
        "id": str(1200000000000000000 + number),
        "type": "Default",
        "timestamp": f"2025-04-14T16:38:{number:02}.386+02:00",
        "content": content,
        "author": {"id": author, "name": "ana", "isBot": bot},
    } | others


def export(*messages, guild="900", **channel):
    return {
        "guild": {"id": guild, "name": "Allotment"},
        "channel": {"id": "7", "type": "GuildTextChat", "categoryId": "5"} | channel,
        "messages": messages,
        "messageCount": len(messages),
    }


NEW_CSV = f"""AuthorID,Author,Date,Content,Attachments,Reactions
"{ANA}","ana","2025-04-14T14:38:01.3860000+00:00","beans are up; ""finally"", @Bo Peep","",""
"{ANA}","ana","2025-04-14T14:38:02.0000000+00:00","Pinned a message.","",""
"{ANA}","ana","2025-04-14T14:38:03.0000000+00:00","Changed the channel name: beans","",""
"{ANA}","ana","2025-04-14T14:38:04.0000000+00:00","","https://example.com/a.png",""
"""
OLD_CSV = f"""
AuthorID;Author;Date;Content;Attachments;Reactions;
"{ANA}";"ana#0001";"14-Apr-25 04:38 PM";"beans are up; ""finally"", @Bo Peep";"";"";
"{ANA}";"ana#0001";"14-Apr-25 04:39 PM";"Joined the server.";"";"";
"""
OLDEST_CSV = OLD_CSV.replace("AuthorID;", "").replace(f'"{ANA}";', "")
BEANS = 'beans are up; "finally", @Bo Peep'


def test_only_what_people_typed_is_kept(save, run, stored):
    file = export(
        message(1, "NaN"),
        message(2, "agreed", type="Reply", reference={"messageId": "1"}),
        message(3, "Pinned a message.", type="ChannelPinnedMessage"),
        message(4, "beep", author="2", bot=True),
        message(5, "their words", forwardedMessage={"content": "their words"}),
        message(6, "", author="3"),
        message(7, "gone", author="456226577798135808"),
    )
    summary = run(save("general.json", file))
    skipped = [Skip.NOTICE, Skip.BOT, Skip.FORWARD, Outcome.EMPTY, Skip.DELETED_ACCOUNT]
    assert summary.counts == {Outcome.ADDED: 2} | dict.fromkeys(skipped, 1)
    assert stored() == {ANA: ["NaN", "agreed"]}
    assert stored("origin") == {ANA: [Origin.DISCORD_API] * 2}
    assert stored("time")[ANA][0] == datetime(2025, 4, 14, 14, 38, 1, 386_000, tzinfo=UTC)


def test_keys_in_any_order_on_one_line(save, run, stored):
    reordered = dict(reversed(export(message(1, "hello")).items()))
    run(save("general", json.dumps(reordered)))
    assert stored("channel") == {ANA: ["7"]}


def test_a_threads_texts_go_with_its_channel(save, run, store, stored):
    run(save("a.json", export(message(1, "in a thread"), id="70", type="GuildPublicThread")))
    run(save("b.json", export(message(2, "in a category"))))
    store.texts.remove_channel("900", "5")
    assert stored() == {ANA: ["in a category"]}


def test_a_forum_posts_name_is_the_title_of_its_first_message(save, run, stored):
    first, reply = message(1, "the beans are up"), message(2, "and the peas")
    run(
        save("a.json", export(first, reply, id=first["id"], type="GuildPublicThread", name="Beans"))
    )
    assert stored("title") == {ANA: ["Beans", None]}


@pytest.mark.parametrize("content", [NEW_CSV, OLD_CSV, OLDEST_CSV], ids=["new", "old", "oldest"])
def test_csv_of_each_vintage_and_then_json_give_one_text(save, run, stored, content):
    file = save("Allotment - general [123456789012345678].csv", content)
    assert run(file, author_ids={"ana#0001": ANA}).problems == []
    assert stored() == {ANA: [BEANS]}
    assert stored("channel") == {ANA: ["123456789012345678"]}

    live_spelling = BEANS.replace("@Bo Peep", "<@456>")
    assert run(save("a.json", export(message(1, live_spelling)))).counts == {Outcome.DUPLICATE: 1}


def test_a_retyped_header_still_gives_ids_not_names(save, run, stored):
    run(save("a.csv", NEW_CSV.replace("AuthorID", "Author ID")))
    assert stored() == {ANA: [BEANS]}


def test_a_name_without_an_id_cannot_bring_back_someone_forgotten(save, run, store, stored):
    run(save("oldest.csv", OLDEST_CSV), guild="corpus")
    assert stored(guild="corpus") == {"ana#0001": [BEANS]}

    run(save("new.csv", NEW_CSV))
    store.erasure.forget("900", ANA)
    assert run(save("oldest.csv", OLDEST_CSV)).counts[Skip.NO_AUTHOR_ID] == 1
    assert run(save("new.csv", NEW_CSV)).counts[Outcome.FORGOTTEN] == 1
    assert stored() == {}


def test_files_without_rows_are_no_error(save, run):
    files = save("a.csv", NEW_CSV.split("\n")[0]), save("b.csv", "\n"), save("c.json", export())
    assert run(*files).problems == []


@pytest.mark.parametrize("content", [NEW_CSV, export(message(1, "hi"))], ids=["csv", "json"])
def test_an_export_cannot_be_declared_own(save, run, stored, content):
    assert "cannot be declared own" in run(save("a", content), origin=Origin.OWN).problems[0]
    assert stored() == {}


def test_other_servers_and_direct_messages_stay_out(save, run, stored):
    other = save("a.json", export(message(1, "elsewhere"), guild="901"))
    direct = save("b.json", export(message(2, "private"), guild="0", type="DirectTextChat"))
    summary = run(other, direct)
    assert "Import it with --guild 901" in summary.problems[0]
    assert (summary.counts, stored()) == ({Skip.DIRECT: 1}, {})


@pytest.mark.parametrize(
    "content",
    ['<!DOCTYPE html><html lang="en">', "=" * 62 + "\nGuild: Allotment\nChannel: general"],
)
def test_html_and_text_exports_are_told_to_export_as_json(save, run, content):
    assert "export as JSON" in run(save("general.txt", content), member=ANA).problems[0]


def test_a_cut_export_keeps_its_whole_messages_and_names_the_line(save, run, stored):
    whole = json.dumps(export(message(1, "whole"), message(2, "cut here")), indent=2)
    cut = whole[: whole.index("here")]
    [problem] = run(save("a.json", cut)).problems
    assert f"a.json, line {len(cut.splitlines())}: the JSON is broken or cut short" in problem
    assert stored() == {ANA: ["whole"]}
