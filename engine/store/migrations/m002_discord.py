"""What the bot keeps: servers' settings, drafts, feedback, and how far it has read."""

from sqlite_utils import Database

OF_MEMBER = "member_id INTEGER NOT NULL REFERENCES members(id) ON DELETE CASCADE"
OF_GUILD = "guild TEXT NOT NULL REFERENCES guilds(id) ON DELETE CASCADE"

STATEMENTS = (
    f"""CREATE TABLE servers (
        {OF_GUILD} PRIMARY KEY,
        settings TEXT NOT NULL DEFAULT '{{}}',  -- a ServerSettings
        removed_at REAL  -- seconds since 1970; set while the bot is not in the server
    )""",
    f"""CREATE TABLE learned_channels (
        {OF_GUILD},
        channel TEXT NOT NULL,
        readable INTEGER NOT NULL,
        PRIMARY KEY (guild, channel)
    ) WITHOUT ROWID""",
    f"""CREATE TABLE drafts (
        id TEXT PRIMARY KEY,
        {OF_MEMBER},
        created_at REAL NOT NULL,
        waiting INTEGER NOT NULL,
        body BLOB NOT NULL
    )""",
    "CREATE INDEX drafts_by_member ON drafts (member_id, created_at)",
    f"""CREATE TABLE feedback (
        id INTEGER PRIMARY KEY,
        {OF_MEMBER},
        body BLOB NOT NULL
    )""",
    "CREATE INDEX feedback_by_member ON feedback (member_id)",
    f"CREATE TABLE avoided_words ({OF_MEMBER} PRIMARY KEY, words BLOB NOT NULL)",
    f"""CREATE TABLE outputs (
        {OF_MEMBER},
        digest BLOB NOT NULL,  -- keyed hash of a rewrite that the member was shown
        PRIMARY KEY (member_id, digest)
    ) WITHOUT ROWID""",
    f"""CREATE TABLE pauses (
        {OF_MEMBER},
        start INTEGER NOT NULL,  -- Discord ids, which grow with time
        finish INTEGER
    )""",
    "CREATE INDEX pauses_by_member ON pauses (member_id)",
    f"""CREATE TABLE readings (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        {OF_MEMBER},
        joining INTEGER NOT NULL,
        pages INTEGER NOT NULL DEFAULT 0,
        finished INTEGER NOT NULL DEFAULT 0,
        progress TEXT NOT NULL DEFAULT '{{}}',  -- a Progress
        UNIQUE (member_id, joining)
    )""",
)


def apply(db: Database) -> None:
    for statement in STATEMENTS:
        db.execute(statement)
