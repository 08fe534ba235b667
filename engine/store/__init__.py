"""The database: one SQLite file that every process shares. All SQL lives in this package.

To add a table:

1. Add `migrations/mNNN_subject.py` with `def apply(db: sqlite_utils.Database) -> None`. Migrations
   run once, in name order, inside a transaction (so `db.execute`, never `executescript`).
2. Hang the table from its owner, and forgetting and removing a server will cover it:
       member_id INTEGER NOT NULL REFERENCES members(id) ON DELETE CASCADE    -- a member's data
       text_id INTEGER NOT NULL REFERENCES texts(id) ON DELETE CASCADE        -- made from one text
       guild TEXT NOT NULL REFERENCES guilds(id) ON DELETE CASCADE            -- a server's settings
   Index that column. A test fails for a table that hangs from nothing. Only `members` may hold
   a member's Discord id.
3. Add a module with a class that takes the Store:
       with store.transaction() as db:    # a sqlite3.Connection; commits on exit; may be nested
           owner = store.members.current(guild, member, generation)
           if owner:                      # None once forgotten, so late work writes nothing back
               db.execute("INSERT INTO …", (owner.row_id, store.cipher.encrypt(words)))
   Read with `store.query(sql, parameters)`. Call `store.guilds.add(guild)` before a server's
   first row.
4. Whatever quotes a member goes through `store.cipher`: `encrypt` and `decrypt` for text, `seal`
   and `unseal` for bytes, `digest` for a value that is only ever compared.

Files made from a server's texts belong in `store.models_folder(guild)`, which forgetting deletes
and backups include. Change that folder only inside `files.files_lock(store.home)`, and check there
that every member whom the files were made from is still `current`.
"""

from engine.store.members import FILES, LIVE, TAUGHT, Giver, Member, host_purpose
from engine.store.records import NewText, Origin, Outcome, StoredText
from engine.store.store import Store

__all__ = [
    "FILES",
    "LIVE",
    "TAUGHT",
    "Giver",
    "Member",
    "NewText",
    "Origin",
    "Outcome",
    "Store",
    "StoredText",
    "host_purpose",
]
