"""Members' TICL prompts, and what the LLM endpoint has been asked for."""

from sqlite_utils import Database

STATEMENTS = (
    """CREATE TABLE ticl_builds (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        member_id INTEGER NOT NULL UNIQUE REFERENCES members(id) ON DELETE CASCADE,
        model TEXT NOT NULL,  -- the host and the model whose failures the prompt holds
        prompt BLOB,  -- the best checkpoint so far
        work BLOB  -- what resuming needs; NULL once finished
    )""",
    """CREATE TABLE ticl_sources (
        text_id INTEGER PRIMARY KEY REFERENCES texts(id) ON DELETE CASCADE,
        build_id INTEGER NOT NULL REFERENCES ticl_builds(id) ON DELETE CASCADE
    )""",
    "CREATE INDEX ticl_sources_by_build ON ticl_sources (build_id)",
    # Attempts and explanations echo the examples, so no part of the prompt can be kept.
    """CREATE TRIGGER ticl_build_goes_with_source AFTER DELETE ON ticl_sources
       BEGIN DELETE FROM ticl_builds WHERE id = old.build_id; END""",
    """CREATE TABLE llm_usage (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        guild TEXT REFERENCES guilds(id) ON DELETE CASCADE,  -- NULL for an evaluation on files
        day TEXT NOT NULL,  -- in UTC
        calls INTEGER NOT NULL DEFAULT 0,
        tokens_in INTEGER NOT NULL DEFAULT 0,
        tokens_out INTEGER NOT NULL DEFAULT 0,
        UNIQUE (day, guild)
    )""",
    "CREATE INDEX llm_usage_by_guild ON llm_usage (guild)",
)


def apply(db: Database) -> None:
    for statement in STATEMENTS:
        db.execute(statement)
