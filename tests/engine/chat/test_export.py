from engine.chat.desk import Desk
from engine.chat.export import export_files
from engine.store import FILES, Giver


def test_a_large_export_is_cut_between_records(store):
    store.members.join("server", "ana", [FILES], Giver.MEMBER)
    Desk(store).teach("server", "ana", [f"sample {number} 😀" for number in range(50)])

    (whole,) = export_files(store, "server", "ana", 10**6)
    parts = export_files(store, "server", "ana", 1000)
    assert b"".join(parts) == whole
    assert len(whole.splitlines()) == 51
    assert all(len(part) <= 1000 and part.endswith(b"}\n") for part in parts)
