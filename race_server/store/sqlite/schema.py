"""The layout of the file, and telling it from files that are not ours."""

import secrets

from apsw import Connection, CorruptError

from race_server.store.base import StoreError
from race_server.store.common import FORMAT, require_known_format

APPLICATION_ID = int.from_bytes(b"SKPY")

# Tables that only coordinate running processes, and so can start empty at any time.
_COORDINATION = {
    "turns": """CREATE TABLE turns (
        log TEXT PRIMARY KEY, writers TEXT NOT NULL, since REAL NOT NULL
    ) WITHOUT ROWID""",
    "hints": """CREATE TABLE hints (
        id INTEGER PRIMARY KEY, writer TEXT NOT NULL, logs TEXT NOT NULL
    );
    CREATE TRIGGER keep_recent_hints AFTER INSERT ON hints BEGIN
        DELETE FROM hints WHERE id <= new.id - 1000;
    END""",
    "stamp": "CREATE TABLE stamp (page INTEGER, older BLOB, newer BLOB)",
}
_LAYOUT = (
    """CREATE TABLE entries (
        log TEXT, position INTEGER, mark INTEGER NOT NULL, entry BLOB NOT NULL,
        PRIMARY KEY (log, position)
    ) WITHOUT ROWID""",
    """CREATE TABLE index_rows (
        name TEXT, member TEXT, score REAL NOT NULL, value BLOB NOT NULL,
        PRIMARY KEY (name, member)
    ) WITHOUT ROWID""",
    "CREATE INDEX index_order ON index_rows (name, score, member)",
    """CREATE TABLE index_spans (
        name TEXT, score REAL, member TEXT, size INTEGER NOT NULL,
        PRIMARY KEY (name, score, member)
    ) WITHOUT ROWID""",
    f"PRAGMA application_id = {APPLICATION_ID}",
    f"PRAGMA user_version = {FORMAT}",
)


def is_blank(db: Connection, where: str) -> bool:
    """Whether the file still needs its tables. Raises for one that we must not write to."""
    application, version, tables = db.execute(
        """SELECT application_id, user_version, (SELECT count(*) FROM sqlite_master)
        FROM pragma_application_id, pragma_user_version"""
    ).get
    if application == APPLICATION_ID:
        require_known_format(version, where)
        return False
    if application or version or tables:
        raise StoreError(f"{where} belongs to another program: choose another data folder")
    return True


def use_write_ahead_log(db: Connection, where: str) -> None:
    if is_blank(db, where):
        db.pragma("auto_vacuum", "INCREMENTAL")  # this must come before the first page is written
    db.pragma("journal_mode", "WAL")


def create(db: Connection, where: str) -> None:
    # Asked again under the write lock, since another process may have got here first.
    if is_blank(db, where):
        for statement in _LAYOUT:
            db.execute(statement)
    for table, statement in _COORDINATION.items():
        if not db.table_exists("main", table):
            db.execute(statement)


def damaged_coordination_tables(db: Connection) -> list[str]:
    damaged = []
    for table in _COORDINATION:
        try:
            db.execute(f"SELECT * FROM {table}").fetchall()
        except CorruptError:
            damaged.append(table)
    return damaged


def replace_table(db: Connection, table: str) -> None:
    """Put an empty table in the place of a damaged one, which SQLite can rename but not drop."""
    if table == "hints":
        db.execute("DROP TRIGGER keep_recent_hints")
    db.execute(f"ALTER TABLE {table} RENAME TO damaged_{table}_{secrets.token_hex(4)}")
    db.execute(_COORDINATION[table])


def confirm_writable(db: Connection) -> None:
    db.execute(f"PRAGMA user_version = {FORMAT}")
