import shutil

from engine.ingest import importer
from engine.ingest.reading import Options
from engine.store import FILES, Giver, Outcome

TABLE = "member,text\nana,one\nbo,two\nana,three\n"


def test_without_consented_only_those_who_joined_are_kept(save, run, store, stored):
    store.members.join("900", "ana", [FILES], Giver.MEMBER)
    summary = run(save("a.csv", TABLE), consented=False)
    assert summary.counts == {Outcome.ADDED: 2, Outcome.NO_CONSENT: 1}
    assert stored() == {"ana": ["one", "three"]}


def test_a_folder_or_its_zip_may_mix_formats_and_clutter(save, run, stored, tmp_path):
    save("inbox/a.csv", TABLE)
    save("inbox/deeper/b [part 2].jsonl", '{"member": "bo", "text": "four"}')
    save("inbox/broken.jsonl", "\n{oops\n")
    save("inbox/photo.png", b"\x89PNG\0")
    save("inbox/notes.txt", "whose?")
    save("inbox/.DS_Store", b"\0")
    save("inbox/a.csv_Files/attached.csv", "member,text\ncy,someone's attachment\n")
    archive = shutil.make_archive(tmp_path / "all", "zip", tmp_path / "inbox")

    for path, guild in [(tmp_path / "inbox", "folder"), (tmp_path / archive, "zip")]:
        summary = run(path, guild=guild)
        assert stored(guild=guild) == {"ana": ["one", "three"], "bo": ["two", "four"]}
        assert ["broken.jsonl, line 2" in problem for problem in summary.problems] == [True]
        assert len(summary.passed_over) == 2


def test_finding_nothing_is_a_failure(save, run, tmp_path):
    assert "No file with texts" in run(save("empty.jsonl", "")).problems[0]
    assert "no such file" in run(tmp_path / "typo.json").problems[0]


def test_a_rerun_embeds_what_a_killed_run_did_not(save, run, engine, store):
    run(save("a.csv", TABLE))
    store.query("DELETE FROM vectors")
    assert run(save("a.csv", TABLE)).counts == {Outcome.DUPLICATE: 3}
    assert len(store.vectors.load("900", "ana", engine.profiles.encoder.version)) == 2


def test_a_forget_during_an_import_holds_for_the_rest_of_it(
    save, engine, store, stored, monkeypatch
):
    monkeypatch.setattr(importer, "BATCH_TEXTS", 1)

    def forget_and_rejoin(*_):
        if store.members.generation("900", "ana") == 0:
            store.erasure.forget("900", "ana")
            store.members.join("900", "ana", [FILES], Giver.MEMBER)

    importer.import_paths(engine, [save("a.csv", TABLE)], Options("900", True), forget_and_rejoin)
    assert stored() == {"ana": [], "bo": ["two"]}
