"""Servers, members, consent, texts, vectors, and the markers that outlive them."""

from sqlite_utils import Database

STATEMENTS = (
    "CREATE TABLE migrations (name TEXT PRIMARY KEY)",
    "CREATE TABLE key_in_use (id BLOB PRIMARY KEY)",
    "CREATE TABLE guilds (id TEXT PRIMARY KEY)",
    """CREATE TABLE members (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        guild TEXT NOT NULL REFERENCES guilds(id) ON DELETE CASCADE,
        member TEXT NOT NULL,
        generation INTEGER NOT NULL,
        revision INTEGER NOT NULL DEFAULT 0,
        paused INTEGER NOT NULL DEFAULT 0,
        UNIQUE (guild, member)
    )""",
    """CREATE TABLE consents (
        member_id INTEGER NOT NULL REFERENCES members(id) ON DELETE CASCADE,
        purpose TEXT NOT NULL,
        given_by TEXT NOT NULL CHECK (given_by IN ('member', 'operator')),
        given_at TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP,
        PRIMARY KEY (member_id, purpose)
    )""",
    """CREATE TABLE texts (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        member_id INTEGER NOT NULL REFERENCES members(id) ON DELETE CASCADE,
        known_by INTEGER NOT NULL,  -- a KnownBy
        message_id TEXT,
        sent_at INTEGER,  -- milliseconds since 1970
        fingerprint BLOB NOT NULL,  -- keyed hash of the author and the normalised text
        origin TEXT NOT NULL CHECK (origin IN ('own', 'discord-api')),
        channel TEXT,
        parent_channel TEXT,
        deleted INTEGER NOT NULL DEFAULT 0,  -- such a row has no body: it only stops re-import
        body BLOB,
        title BLOB
    )""",
    "CREATE INDEX texts_by_time ON texts (member_id, known_by, sent_at, fingerprint, deleted)",
    """CREATE UNIQUE INDEX texts_by_message ON texts (member_id, message_id)
        WHERE message_id IS NOT NULL""",
    """CREATE TABLE vectors (
        text_id INTEGER PRIMARY KEY REFERENCES texts(id) ON DELETE CASCADE,
        member_id INTEGER NOT NULL REFERENCES members(id) ON DELETE CASCADE,
        encoder_version TEXT NOT NULL,
        vector BLOB NOT NULL
    )""",
    "CREATE INDEX vectors_by_member ON vectors (member_id, encoder_version)",
    """CREATE TABLE deletions (
        guild TEXT NOT NULL REFERENCES guilds(id) ON DELETE CASCADE,
        marker BLOB NOT NULL,  -- keyed hash of a deleted message's id or moment, or of a channel
        PRIMARY KEY (guild, marker)
    ) WITHOUT ROWID""",
    """CREATE TABLE forgotten (
        marker BLOB PRIMARY KEY,  -- keyed hash of server and member
        guild TEXT NOT NULL,
        generation INTEGER NOT NULL,
        on_request INTEGER NOT NULL  -- 0 if they only went with their server
    ) WITHOUT ROWID""",
    """CREATE TABLE unfinished_erasures (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        guild TEXT NOT NULL
    )""",
)


def apply(db: Database) -> None:
    for statement in STATEMENTS:
        db.execute(statement)
