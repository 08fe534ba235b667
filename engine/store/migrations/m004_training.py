"""Tuned models, Discord's permission to train, jobs and nightly runs."""

from sqlite_utils import Database

STATEMENTS = (
    """CREATE TABLE training_permissions (
        guild TEXT PRIMARY KEY REFERENCES guilds(id) ON DELETE CASCADE,
        reference TEXT NOT NULL,
        recorded_at TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP
    )""",
    """CREATE TABLE models (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        guild TEXT NOT NULL REFERENCES guilds(id) ON DELETE CASCADE,
        folder TEXT NOT NULL,  -- inside the server's models folder
        state TEXT NOT NULL,
        created_at REAL NOT NULL,
        options TEXT NOT NULL,  -- of the job that made it
        card TEXT NOT NULL  -- counts, settings and scores
    )""",
    "CREATE INDEX models_by_guild ON models (guild)",
    "CREATE UNIQUE INDEX one_live_model ON models (guild) WHERE state = 'live'",
    """CREATE TABLE nights (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        date TEXT UNIQUE,  -- local; NULL for a run started by hand
        started_at REAL NOT NULL
    )""",
    """CREATE TABLE jobs (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        guild TEXT NOT NULL REFERENCES guilds(id) ON DELETE CASCADE,
        night INTEGER REFERENCES nights(id) ON DELETE CASCADE,
        options TEXT NOT NULL,
        state TEXT NOT NULL DEFAULT 'queued',
        deaths INTEGER NOT NULL DEFAULT 0,
        progress REAL NOT NULL DEFAULT 0,
        loss REAL,
        result TEXT NOT NULL DEFAULT '',
        started_at REAL,
        ended_at REAL
    )""",
    "CREATE INDEX jobs_by_guild ON jobs (guild)",
    """CREATE TABLE job_lines (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        job_id INTEGER NOT NULL REFERENCES jobs(id) ON DELETE CASCADE,
        line TEXT NOT NULL
    )""",
    "CREATE INDEX job_lines_by_job ON job_lines (job_id)",
    # In the transaction that forgets, so that no request after it is served by those weights.
    """CREATE TRIGGER models_go_with_any_member AFTER DELETE ON members BEGIN
        INSERT INTO jobs (guild, options)
            SELECT guild, options FROM models JOIN guilds ON guilds.id = guild
            WHERE guild = old.guild AND state = 'live';
        DELETE FROM models WHERE guild = old.guild;
    END""",
)


def apply(db: Database) -> None:
    for statement in STATEMENTS:
        db.execute(statement)
