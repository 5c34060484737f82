"""Where jobs run: here, on threads, in processes or on a cluster."""

import contextlib
import functools
import hashlib
import importlib.util
import logging
import os
import shutil
import signal
import tempfile
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple

import loky
import psutil

from helpings.core.errors import UsageError, whole
from helpings.hosting.entrants import Entrant
from helpings.tournaments import job


class Workers(NamedTuple):
    submit: Callable[..., Future[Any]]
    slots: Callable[[], int]
    longest: float  # the most seconds to give a job


def hire(
    entrants: Sequence[Entrant], jobs: int | None, scheduler: str | None
) -> contextlib.AbstractContextManager[Workers]:
    jobs = loky.cpu_count() if jobs is None else whole("The number of jobs", jobs, 1, 1024)
    local = [entrant.name for entrant in entrants if entrant.kind == "local"]
    if scheduler and local:
        raise UsageError(
            f"{local[0]} is a class, which runs in this process. Give its file instead."
        )
    if scheduler and not importlib.util.find_spec("distributed"):
        raise UsageError('A cluster needs Dask. In the checkout, run: pip install ".[cluster]"')
    if scheduler:
        return _cluster(scheduler)
    if local or jobs == 1:
        return _here()
    return _processes(jobs) if any(entrant.hosted for entrant in entrants) else _threads(jobs)


@contextlib.contextmanager
def _here() -> Iterator[Workers]:
    def submit(work: Callable[[job.Job], Any], given: job.Job) -> Future[Any]:
        future: Future[Any] = Future()
        future.set_result(work(given))
        return future

    try:
        yield Workers(submit, lambda: 1, 60)
    finally:
        job.worker.desk.clear()


@contextlib.contextmanager
def _threads(count: int) -> Iterator[Workers]:
    """Kernels and DuckDB release the GIL. Ctrl-C must wait for a thread, so jobs stay short."""
    with ThreadPoolExecutor(count) as pool:
        yield Workers(pool.submit, lambda: count, 2)


@contextlib.contextmanager
def _processes(count: int) -> Iterator[Workers]:
    """Loky starts fresh interpreters on every system, and does not run the user's script again."""
    with (
        tempfile.TemporaryDirectory(prefix="helpings-", ignore_cleanup_errors=True) as folder,
        _safe_path(),
    ):
        pool = loky.ProcessPoolExecutor(count, initializer=_settle, initargs=(os.getpid(), folder))
        try:
            yield Workers(pool.submit, lambda: count, 60)
        except loky.BrokenProcessPool:
            raise UsageError("A worker was killed, perhaps for lack of memory.") from None
        finally:
            _kill_players(folder)
            pool.shutdown(kill_workers=True)


@contextlib.contextmanager
def _safe_path() -> Iterator[None]:
    """Keep the current folder, which may hold a student's random.py, off new interpreters' path."""
    ours = "PYTHONSAFEPATH" not in os.environ
    os.environ.setdefault("PYTHONSAFEPATH", "1")
    try:
        yield
    finally:
        if ours:
            os.environ.pop("PYTHONSAFEPATH", None)


def _kill_players(folder: str) -> None:
    """Loky kills its workers' descendants, but would miss those that a player has orphaned."""
    for worker in psutil.Process().children() if os.name == "posix" else ():
        if Path(folder, str(worker.pid)).exists():
            with contextlib.suppress(psutil.Error):
                worker.suspend()  # or it would start the next game
                for process in worker.children(recursive=True):
                    with contextlib.suppress(OSError):
                        os.killpg(process.pid, signal.SIGKILL)


def _settle(parent: int, folder: str) -> None:
    def follow() -> None:
        while os.getppid() == parent if os.name == "posix" else psutil.pid_exists(parent):
            time.sleep(0.1)
        shutil.rmtree(folder, ignore_errors=True)
        os._exit(1)

    tempfile.tempdir = folder
    Path(folder, str(os.getpid())).touch()
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the run decides what a Ctrl-C ends
    threading.Thread(target=follow, daemon=True).start()


@contextlib.contextmanager
def _cluster(address: str) -> Iterator[Workers]:
    import distributed

    try:
        client = distributed.Client(address, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise UsageError(f"Cannot reach a Dask scheduler at {address}: {error}") from None
    with client:
        if not client.nthreads():
            logging.getLogger("helpings").warning("Waiting for a worker to join %s.", address)
        pool = client.get_executor(pure=False)
        submit = functools.partial(pool.submit, _on_same_code, _code())
        try:
            yield Workers(submit, lambda: max(sum(client.nthreads().values()), 1), 60)
        except (distributed.KilledWorker, CancelledError, ConnectionError) as error:
            raise UsageError(f"The cluster at {address} failed: {error!r}") from None


@functools.cache
def _code() -> str:
    paths = sorted(Path(__file__).parents[1].rglob("*.py"))
    return hashlib.sha256("".join(path.read_text("utf-8") for path in paths).encode()).hexdigest()


def _on_same_code(code: str, work: Callable[[job.Job], Any], given: job.Job) -> Any:
    if code != _code():
        raise UsageError("A worker has another version of helpings. Install this one everywhere.")
    return work(given)
