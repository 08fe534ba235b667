from engine.chat.desk import Desk
from engine.chat.export import export_files
from engine.chat.records import Records
from engine.store import FILES, Giver


def test_a_large_export_is_cut_between_records(store):
    records = Records(store)
    store.members.join("server", "ana", [FILES], Giver.MEMBER)
    Desk(records).teach("server", "ana", [f"sample {number} 😀" for number in range(50)])

    (whole,) = export_files(records, "server", "ana", 10**6)
    parts = export_files(records, "server", "ana", 1000)
    assert b"".join(parts) == whole
    assert len(whole.splitlines()) == 51
    assert all(len(part) <= 1000 and part.endswith(b"}\n") for part in parts)
