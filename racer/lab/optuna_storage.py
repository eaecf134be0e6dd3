"""Opens the Optuna storage that `--storage` names, and reports its errors without any password."""

import os
import random
import re
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.parse import unquote

import sqlalchemy
from optuna.exceptions import StorageInternalError
from optuna.storages import BaseStorage, JournalStorage, RDBStorage
from optuna.storages.journal import JournalFileBackend, JournalFileOpenLock
from sqlalchemy.exc import ArgumentError, DBAPIError, NoSuchModuleError

from racer.files.errors import InputError
from racer.files.text import check_writable

FLAG = "--storage"
SQLITE_HEADER = b"SQLite format 3\0"
JOURNAL_HEADER = b'{"op_code"'
SQLITE_LOCK_WAIT_S = 60
CREATE_RETRY_DELAYS_S = (0.1, 0.2, 0.4, 0.8, 1.6)
"""Maximum wait before each new attempt to create Optuna's database tables, in seconds.

An attempt can fail because another process is creating the same tables.
"""
_URL = re.compile(r"[\w+]{2,}:|.*://")
"""Pattern for text that starts with a URL scheme. A Windows drive letter does not match.

It is loose, so that a mistyped URL does not become a file with a password in its name.
"""
_URL_FORMS = "sqlite:///FILE or postgresql://USER:PASSWORD@HOST/DATABASE"


class StorageLocation:
    """The location of an Optuna storage: a database URL, or the path of a journal file.

    `file` is the path of the journal or the SQLite database, or None for a server. Nothing is created until
    `open` is called.
    """

    def __init__(self, text: str) -> None:
        if not text.strip():
            raise InputError(f"expected a file, or a URL such as {_URL_FORMS}", key=FLAG)
        self._text = text
        self._url = _parse_url(text) if _URL.match(text) else None
        self.file: Path | None = None
        if self._url is None:
            self.file = Path(os.path.expanduser(text))  # noqa: PTH111
        elif self._url.get_backend_name() == "sqlite" and "uri" not in self._url.query:
            self.file = Path(os.path.expanduser(self._url.database or ""))  # noqa: PTH111
            self._url = self._url.set(database=str(self.file))

    def open(self) -> BaseStorage:
        """Open the Optuna storage, creating it if it does not exist.

        If the file exists but is not the expected kind of storage, raise `InputError` and leave it unchanged.
        """
        with self.errors_reported():
            if self.file:
                check_writable(self.file)
                _check_header(self.file, JOURNAL_HEADER if self._url is None else SQLITE_HEADER)
                self.file.parent.mkdir(parents=True, exist_ok=True)
            if self._url is not None:
                return _open_database(self._url, self.file)
            assert self.file
            return _open_journal(self.file)

    @contextmanager
    def errors_reported(self) -> Iterator[None]:
        """Return a context that turns any exception into a one-line `InputError` with no password in it.

        Every exception is caught because database drivers have no common error type.
        """
        try:
            yield
        except InputError as error:
            raise InputError(error.problem, error.file, key=FLAG) from None
        except Exception as error:
            cause = _describe(error) if self.file else _without_passwords(_describe(error), self._text)
            raise InputError(f"cannot use it: {cause}", self.file, key=FLAG) from None


def _parse_url(text: str) -> sqlalchemy.URL:
    try:
        url = sqlalchemy.make_url(text)
        url.get_dialect()
    except NoSuchModuleError:
        scheme = text.partition(":")[0]
        raise InputError(f"unknown kind of database '{scheme}'; expected {_URL_FORMS}", key=FLAG) from None
    except (ArgumentError, ValueError):
        raise InputError(f"this is not a valid URL; expected {_URL_FORMS}", key=FLAG) from None
    if url.get_backend_name() == "sqlite" and (url.host or url.database in (None, "", ":memory:")):
        raise InputError("expected a file after three slashes, as in sqlite:///search.db", key=FLAG)
    return url


def _check_header(path: Path, expected: bytes) -> None:
    """Raise `InputError` if a file has contents that do not start with `expected`.

    Optuna would otherwise append to any one-line text file, and SQLite would overwrite a one-byte file.
    """
    with suppress(FileNotFoundError), path.open("rb") as file:
        start = file.read(len(SQLITE_HEADER))
        if not start or start.startswith(expected):
            return
        if start.startswith(SQLITE_HEADER):
            raise InputError(f"this is an SQLite database; give it as sqlite:///{path}", path)
        if start.startswith(JOURNAL_HEADER):
            raise InputError("this is a journal file; give its path without sqlite:///", path)
        raise InputError("this is not an Optuna storage; choose another name", path)


def _open_journal(path: Path) -> JournalStorage:
    name = str(path.resolve())
    # The default lock is a symbolic link, which Windows allows only to administrators.
    lock = JournalFileOpenLock(name)
    backend = JournalFileBackend(name, lock)
    lock.acquire()
    try:
        contents = path.read_bytes()
    finally:
        lock.release()
    # The next entry would join the broken one, and nothing after it could be read.
    if contents and not contents.endswith(b"\n"):
        raise InputError("its last line is cut short, as by a full disk; delete that line", path)
    return JournalStorage(backend)


def _open_database(url: sqlalchemy.URL, file: Path | None) -> RDBStorage:
    options = {"connect_args": {"timeout": SQLITE_LOCK_WAIT_S}} if file else {}
    try:
        engine = sqlalchemy.create_engine(url, poolclass=sqlalchemy.NullPool, **options)
    except ImportError as error:
        raise InputError(
            f"{url.drivername} needs the Python module {error.name or url.get_driver_name()};"
            " install it, or name another driver in the URL"
        ) from None
    tables = sqlalchemy.inspect(engine).get_table_names()
    # A server's database may well hold other tables too. Optuna creates `studies` first.
    if file and tables and "studies" not in tables:
        raise InputError("this database is not an Optuna storage; choose another name", file)
    text = url.render_as_string(hide_password=False)
    for delay in CREATE_RETRY_DELAYS_S:
        with suppress(DBAPIError, StorageInternalError):
            return RDBStorage(text, options)
        time.sleep(random.uniform(0, delay))
    return RDBStorage(text, options)


def _describe(error: BaseException) -> str:
    """Return the first line of an error's root cause, without the SQL and links that the libraries add."""
    while error.__cause__:
        error = error.__cause__
    text = error.strerror if isinstance(error, OSError) and error.strerror else str(error)
    return text.strip().partition("\n")[0] or type(error).__name__


def _without_passwords(message: str, url: str) -> str:
    """Return `message` with each word of the URL's password and query values replaced by `***`.

    Single words are matched because a password with an unescaped @ or / is parsed, and then quoted, in
    pieces.
    """
    credentials = url.partition("://")[2].rpartition("@")[0]
    secrets = " ".join([credentials.partition(":")[2], *re.findall("=([^&]*)", url)])
    words = set(re.findall(r"\w+", f"{secrets} {unquote(secrets)}"))
    return re.sub(r"\w+", lambda word: "***" if word[0] in words else word[0], message)
