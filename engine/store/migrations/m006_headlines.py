"""Models, feedback and TICL prompts each belong to a task: restyling or headlines."""

from sqlite_utils import Database

TASK = "task TEXT NOT NULL DEFAULT 'restyle'"

STATEMENTS = (
    f"ALTER TABLE models ADD COLUMN {TASK}",
    "DROP INDEX one_live_model",
    "CREATE UNIQUE INDEX one_live_model ON models (guild, task) WHERE state = 'live'",
    f"ALTER TABLE feedback ADD COLUMN {TASK}",
    "CREATE INDEX texts_with_titles ON texts (member_id) WHERE title IS NOT NULL",
    # SQLite cannot change a table's constraints, so these two are made again.
    "CREATE TABLE old_builds AS SELECT * FROM ticl_builds",
    "CREATE TABLE old_sources AS SELECT * FROM ticl_sources",
    "DROP TABLE ticl_sources",
    "DROP TABLE ticl_builds",
    f"""CREATE TABLE ticl_builds (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        member_id INTEGER NOT NULL REFERENCES members(id) ON DELETE CASCADE,
        model TEXT NOT NULL,  -- the host and the model whose failures the prompt holds
        prompt BLOB,  -- the best checkpoint so far
        work BLOB,  -- what resuming needs; NULL once finished
        {TASK},
        UNIQUE (member_id, task)
    )""",
    """CREATE TABLE ticl_sources (
        text_id INTEGER NOT NULL REFERENCES texts(id) ON DELETE CASCADE,
        build_id INTEGER NOT NULL REFERENCES ticl_builds(id) ON DELETE CASCADE,
        PRIMARY KEY (text_id, build_id)
    )""",
    "INSERT INTO ticl_builds SELECT *, 'restyle' FROM old_builds",
    "INSERT INTO ticl_sources SELECT * FROM old_sources",
    "DROP TABLE old_builds",
    "DROP TABLE old_sources",
    "CREATE INDEX ticl_sources_by_build ON ticl_sources (build_id)",
    """CREATE TRIGGER ticl_build_goes_with_source AFTER DELETE ON ticl_sources
       BEGIN DELETE FROM ticl_builds WHERE id = old.build_id; END""",
)


def apply(db: Database) -> None:
    for statement in STATEMENTS:
        db.execute(statement)
