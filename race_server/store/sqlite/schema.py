"""The layout of the file, telling it from files that are not ours, and mending its tables."""

from collections.abc import Collection
from contextlib import suppress

from apsw import Connection, CorruptError, FullError

from race_server.store.base import PENDING_JOBS, REBUILD, Row, StoreError
from race_server.store.common import FORMAT, require_known_format
from race_server.store.sqlite import indexes
from race_server.store.sqlite.connection import transaction
from race_server.support import logger

APPLICATION_ID = int.from_bytes(b"SKPY")

_ENTRIES = """CREATE TABLE entries (
    log TEXT, position INTEGER, mark INTEGER NOT NULL, entry BLOB NOT NULL,
    PRIMARY KEY (log, position)
) WITHOUT ROWID"""
# The other tables can start empty at any time. These follow from the logs, and go together.
INDEX_TABLES = {
    "index_rows": """CREATE TABLE index_rows (
        name TEXT, member TEXT, score REAL NOT NULL, value BLOB NOT NULL,
        PRIMARY KEY (name, member)
    ) WITHOUT ROWID;
    CREATE INDEX index_order ON index_rows (name, score, member)""",
    "index_spans": """CREATE TABLE index_spans (
        name TEXT, score REAL, member TEXT, size INTEGER NOT NULL,
        PRIMARY KEY (name, score, member)
    ) WITHOUT ROWID""",
}
# These only coordinate running processes.
COORDINATION_TABLES = {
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
    """Adds the tables that the file lacks. Lost indexes leave a request for their rebuilding."""
    # Asked again under the write lock, since another process may have got here first.
    if is_new := is_blank(db, where):
        db.execute(f"{_ENTRIES}; PRAGMA application_id = {APPLICATION_ID}")
        confirm_writable(db)
    has_lost_indexes = not (is_new or db.table_exists("main", "index_rows"))
    for table, statement in (INDEX_TABLES | COORDINATION_TABLES).items():
        if not db.table_exists("main", table):
            db.execute(statement)
    if has_lost_indexes:
        indexes.put(db, PENDING_JOBS, [Row(REBUILD, 0)], versioned=False)


def empty_if_damaged(db: Connection, tables: Collection[str], where: str) -> None:
    """Replaces all these tables with empty ones if any is damaged. Run it outside a transaction."""
    if all(_is_sound(db, table) for table in tables):
        return
    # SQLite can't drop a damaged table, so it is made to forget it.
    with transaction(db, writes=True):
        db.pragma("writable_schema", True)
        db.executemany("DELETE FROM sqlite_schema WHERE tbl_name = ?", zip(tables))
        db.pragma("schema_version", db.pragma("schema_version") + 1)
    db.pragma("writable_schema", "RESET")
    # The forgotten pages hold names, and no erasure would reach them.
    with suppress(CorruptError, FullError):
        db.execute("VACUUM")
    with transaction(db, writes=True):
        create(db, where)
    logger.warning("damaged tables were emptied", file=where, tables=list(tables))


def _is_sound(db: Connection, table: str) -> bool:
    try:
        return db.table_exists("main", table) and db.pragma("quick_check", table) == "ok"
    except CorruptError:
        return False


def confirm_writable(db: Connection) -> None:
    db.execute(f"PRAGMA user_version = {FORMAT}")
