"""An SQLite file: connecting, migrating, backing up and restoring. Everything here blocks."""

import glob
import sqlite3
import stat
import time
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from functools import cache
from pathlib import Path
from tempfile import TemporaryFile

from bot.storage.database import StorageError, refuse_newer
from bot.storage.migrations import Migration, Rewrite, migrations

APPLICATION_ID = 0x546F7567  # "Toug"
LOCK_SECONDS = 4.0


@contextmanager
def explained(doing: str) -> Iterator[None]:
    try:
        yield
    except (sqlite3.Error, OSError) as error:
        raise StorageError(f"Could not {doing}: {getattr(error, 'strerror', None) or error}.") from error


def connect(path: Path) -> sqlite3.Connection:
    # SQLite would let everyone read a new file. It gives its journals the permissions of the file itself.
    with suppress(FileExistsError):
        path.touch(0o600, exist_ok=False)
    connection = sqlite3.connect(path, timeout=LOCK_SECONDS, isolation_level=None)
    try:
        connection.execute("PRAGMA synchronous = FULL")
        connection.execute("PRAGMA foreign_keys = ON")
        connection.execute("PRAGMA cache_size = -512")  # KiB; the operating system keeps the pages too
    except sqlite3.Error:
        connection.close()  # Windows cannot move a file that is open, as a restore must
        raise
    return connection


def version_of(connection: sqlite3.Connection, path: Path, known: int) -> int:
    version, application, tables = connection.execute(
        "SELECT user_version, application_id, (SELECT count(*) FROM sqlite_master) "
        "FROM pragma_user_version, pragma_application_id"
    ).fetchone()
    if tables and application != APPLICATION_ID:
        raise StorageError(f"{path} is another program's database, so it was left untouched.")
    refuse_newer(version, known)
    return int(version)


def prepare(path: Path, scripts: Sequence[Migration]) -> None:
    """Bring the file up to date, after a backup. Safe when several processes start at once."""
    with explained(f"open the database {path}"):
        path.parent.mkdir(0o700, parents=True, exist_ok=True)
        with closing(connect(path)) as connection:
            version = version_of(connection, path, len(scripts))
            _keep_private(path.resolve())
            _use_wal(connection)
            if version == len(scripts):
                return
            connection.execute("BEGIN IMMEDIATE")
            version = version_of(connection, path, len(scripts))
            if 0 < version < len(scripts):
                backup(path, _beside(path, f"before-v{len(scripts)}"))
            for script, rewrite in scripts[version:]:
                for statement in _statements(script):
                    connection.execute(statement)
                if rewrite:
                    _run(connection, rewrite())
            connection.execute(f"PRAGMA application_id = {APPLICATION_ID}")
            connection.execute(f"PRAGMA user_version = {len(scripts)}")
            connection.execute("COMMIT")


def _keep_private(path: Path) -> None:
    """Close the file, its journals and its backups, if everyone can read them. Sharing with a group alone is meant."""
    for ending in ("", "-wal", "-shm", ".before-*.bak*"):
        for each in path.parent.glob(glob.escape(path.name) + ending):
            with suppress(OSError):  # only its owner can
                if (mode := each.stat().st_mode) & stat.S_IROTH:
                    each.chmod(mode & stat.S_IRWXU)


@cache
def in_dialect(sql: str) -> str:
    return sql.replace("$", "?")


def _run(connection: sqlite3.Connection, rewrite: Rewrite) -> None:
    with suppress(StopIteration):
        statement = next(rewrite)
        while True:
            statement = rewrite.send(connection.execute(in_dialect(statement.sql), statement.parameters).fetchall())


def _use_wal(connection: sqlite3.Connection) -> None:
    # Changing the journal mode does not wait for a lock as other statements do.
    give_up = time.monotonic() + LOCK_SECONDS
    while True:
        try:
            connection.execute("PRAGMA journal_mode = WAL")
            return
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() > give_up:
                raise
            time.sleep(0.02)


def _statements(script: str) -> Iterator[str]:
    # executescript() would commit first, and so give up the lock that keeps two migrations apart.
    pending = ""
    for piece in script.split(";"):
        pending += piece + ";"
        if sqlite3.complete_statement(pending):
            yield pending
            pending = ""


def _beside(path: Path, why: str) -> Path:
    return path.with_name(f"{path.name}.{why}-{time.strftime('%Y%m%d-%H%M%S')}-{time.time_ns() % 10**6:06}.bak")


def _open_existing(path: Path) -> sqlite3.Connection:
    if not path.is_file():
        raise StorageError(f"There is no database at {path}.")
    return connect(path)


def _check_sound(connection: sqlite3.Connection, path: Path, so: str) -> None:
    """What a backup must be, to be restored."""
    if not version_of(connection, path, len(migrations())):
        raise StorageError(f"{path} holds no Toughness data.")
    try:
        is_sound = connection.execute("PRAGMA integrity_check(1)").fetchone()[0] == "ok"
    except sqlite3.DatabaseError as error:
        if not _is_damage(error):
            raise
        is_sound = False
    if not is_sound:
        raise StorageError(f"{path} is damaged, so {so}.")


def _is_damage(error: BaseException | None) -> bool:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF in (sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_CORRUPT)


def examine(path: Path) -> int:
    """The format of a database that is sound and can be written, or 0 if it can be created. Nothing is changed."""
    with explained(f"create the database {path}"):
        if not path.exists():
            TemporaryFile(dir=next(each for each in path.absolute().parents if each.exists())).close()
            return 0
    with explained(f"use the database {path}"), closing(_open_existing(path)) as connection:
        if version := version_of(connection, path, len(migrations())):
            _check_sound(connection, path, "it cannot be trusted")
        connection.execute("BEGIN IMMEDIATE")
        connection.execute(f"PRAGMA user_version = {version}")  # closing rolls it back
        return version


def backup(path: Path, destination: Path, *, even_if_damaged: bool = False) -> None:
    """Copy a database, even one in use, to a new self-contained file."""
    if destination.exists():
        raise StorageError(f"{destination} already exists: choose another name for the backup.")
    partial = destination.with_name(destination.name + ".partial")
    with explained(f"back up {path} to {destination}"), closing(_open_existing(path)) as source:
        try:
            with closing(connect(partial)) as copy:
                source.backup(copy)
                copy.execute("PRAGMA journal_mode = DELETE")
                if not even_if_damaged:
                    _check_sound(copy, path, "no backup was made: restore an earlier one")
            partial.replace(destination)
        finally:
            partial.unlink(missing_ok=True)


def restore(source: Path, path: Path) -> Path | None:
    """Replace the database with a backup. Returns where the replaced data was kept."""
    with explained(f"restore {source}"), closing(_open_existing(source)) as saved:
        _check_sound(saved, source, "nothing was restored")
        if path.exists() and path.samefile(source):
            raise StorageError(f"{source} is the database itself: name a backup.")
        kept = _set_aside(path) if path.exists() else None
        path.parent.mkdir(0o700, parents=True, exist_ok=True)
        with closing(connect(path)) as live:
            saved.backup(live)
    prepare(path, migrations())
    return kept


def _set_aside(path: Path) -> Path:
    kept = _beside(path, "before-restore")
    try:
        backup(path, kept, even_if_damaged=True)
    except StorageError as error:
        if not _is_damage(error.__cause__):
            raise
        # A damaged file is the usual reason to restore. It cannot be read, so it is moved as it is.
        for suffix in ("", "-wal", "-shm"):
            if (part := Path(f"{path}{suffix}")).exists():
                part.rename(f"{kept}{suffix}")
    return kept
