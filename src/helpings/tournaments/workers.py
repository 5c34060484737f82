"""Where jobs run: here, on threads, in processes or on a cluster."""

import contextlib
import functools
import hashlib
import importlib.util
import logging
import os
import signal
import tempfile
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import cloudpickle
import loky
import psutil

from helpings.core.engine import OUTSIDER
from helpings.core.errors import UsageError, whole
from helpings.players import sources
from helpings.players.entrant import Entrant
from helpings.players.host import Host
from helpings.players.hosted import HostedPlayer
from helpings.sandbox.limits import Limits
from helpings.sandbox.scratch import remove
from helpings.tournaments.job import Job, Tournament

type Work[T] = Callable[[Tournament, Job, Host], T]

_IDLE = 3  # seconds after which a cluster's worker lets its players go


class Workers(NamedTuple):
    submit: Callable[[Work[Any], Job], Future[Any]]
    slots: Callable[[], int]
    longest: float  # the most seconds to give a job
    under_way: Callable[[], int] = lambda: 0  # the games that running jobs have played
    here: bool = False  # a job is played within `submit`, so it can report for itself


def choose(
    entrants: Sequence[Entrant], jobs: int | None, scheduler: str | None
) -> Callable[[Tournament], contextlib.AbstractContextManager[Workers]]:
    """Check the options. Returns what starts the workers."""
    asked = jobs is not None
    jobs = loky.cpu_count() if jobs is None else whole("The number of jobs", jobs, 1, 1024)
    local = [entrant for entrant in entrants if entrant.local]
    if scheduler and local:
        raise UsageError(
            f"{local[0].name} is a class, which only runs on this machine. Give its file instead."
        )
    if scheduler and not importlib.util.find_spec("distributed"):
        raise UsageError('A cluster needs Dask. In the checkout, run: pip install ".[cluster]"')
    if scheduler:
        return functools.partial(_cluster, scheduler)
    # Unless `jobs` is given, a class stays where its author can see what it does.
    if jobs == 1 or (local and not (asked and all(map(_can_travel, local)))):
        return _here
    builtins_only = all(entrant.builtin != OUTSIDER for entrant in entrants)
    return functools.partial(_threads if builtins_only else _processes, jobs)


def _can_travel(entrant: Entrant) -> bool:
    try:
        cloudpickle.dumps(entrant)
    except Exception as error:
        notice = "%s cannot be sent to other processes (%s), so one core is used."
        logging.getLogger("helpings").warning(notice, entrant.name, error)
        return False
    return True


def _host(tournament: Tournament, code: Path | None = None) -> Host:
    game, plan, _ = tournament
    return Host(game, Limits(plan.time_limit, plan.memory_limit), False, plan.isolated, code)


@contextlib.contextmanager
def _here(tournament: Tournament) -> Iterator[Workers]:
    def submit(work: Work[Any], job: Job) -> Future[Any]:
        future: Future[Any] = Future()
        future.set_result(work(tournament, job, host))
        return future

    with _host(tournament) as host:
        yield Workers(submit, lambda: 1, 60, here=True)


@contextlib.contextmanager
def _threads(count: int, tournament: Tournament) -> Iterator[Workers]:
    """Kernels and DuckDB release the GIL. Ctrl-C must wait for a thread, so jobs stay short."""
    with ThreadPoolExecutor(count) as pool, _host(tournament) as host:
        yield Workers(lambda work, job: pool.submit(work, tournament, job, host), lambda: count, 2)


@contextlib.contextmanager
def _processes(count: int, tournament: Tournament) -> Iterator[Workers]:
    """Loky starts fresh interpreters on every system, and does not run the user's script again."""
    with contextlib.ExitStack() as stack, _safe_path():
        stack.callback(remove, folder := tempfile.mkdtemp(prefix="helpings-"))
        hosted = {e.version: e for e in tournament.entrants if isinstance(e, HostedPlayer)}
        for version, player in hosted.items():  # once, and not in each worker's memory and folder
            sources.write(player.files, Path(folder, version))
        entrants = [replace(entrant, files={}) for entrant in tournament.entrants]
        given = os.getpid(), folder, tournament._replace(entrants=entrants)
        pool = loky.ProcessPoolExecutor(count, initializer=_start_process, initargs=given)

        def under_way() -> int:
            return sum(int(path.read_bytes() or 0) for path in Path(folder).glob("*.pid"))

        try:
            yield Workers(functools.partial(pool.submit, _in_process), lambda: count, 60, under_way)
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
        if Path(folder, f"{worker.pid}.pid").exists():
            with contextlib.suppress(psutil.Error):
                worker.suspend()  # or it would start the next game
                for process in worker.children(recursive=True):
                    with contextlib.suppress(OSError):
                        os.killpg(process.pid, signal.SIGKILL)


_worker = threading.local()  # its tournament and its host, from job to job


def _start_process(parent: int, folder: str, tournament: Tournament) -> None:
    def follow() -> None:
        while os.getppid() == parent if os.name == "posix" else psutil.pid_exists(parent):
            time.sleep(0.1)
        remove(folder)
        os._exit(1)

    tempfile.tempdir = folder
    _worker.file = Path(folder, f"{os.getpid()}.pid")  # it holds the count of a running job
    _worker.file.touch()
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the run decides what a Ctrl-C ends
    threading.Thread(target=follow, daemon=True).start()
    _worker.tournament, _worker.host = tournament, _host(tournament, Path(folder).resolve())


def _in_process[T](work: Work[T], job: Job) -> T:
    job.report = lambda played: _worker.file.write_text(str(played))
    result = work(_worker.tournament, job, _worker.host)
    job.report(0)
    return result


@contextlib.contextmanager
def _cluster(address: str, tournament: Tournament) -> Iterator[Workers]:
    import distributed

    try:
        client = distributed.Client(address, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise UsageError(f"Cannot reach a Dask scheduler at {address}: {error}") from None
    with client:
        if not client.nthreads():
            logging.getLogger("helpings").warning("Waiting for a worker to join %s.", address)
        # As a task's result it goes to each worker once, and is made again if they are all lost.
        sent = client.submit(lambda: tournament, pure=False)
        submit = functools.partial(
            client.get_executor(pure=False).submit, _on_cluster, _code(), sent
        )
        try:
            yield Workers(submit, lambda: max(sum(client.nthreads().values()), 1), 60)
        except (distributed.KilledWorker, CancelledError, ConnectionError) as error:
            raise UsageError(f"The cluster at {address} failed: {error!r}") from None


@functools.cache
def _code() -> str:
    paths = sorted(Path(__file__).parents[1].rglob("*.py"))
    return hashlib.sha256("".join(path.read_text("utf-8") for path in paths).encode()).hexdigest()


def _on_cluster[T](code: str, tournament: Tournament, work: Work[T], job: Job) -> T:
    """Nobody says when the run is over, so the host is closed when no job comes."""
    if code != _code():
        raise UsageError("A worker has another version of helpings. Install this one everywhere.")
    if hasattr(_worker, "closing"):
        if _worker.tournament is tournament:
            _worker.closing.cancel()
        _worker.closing.join()
    if getattr(_worker, "tournament", None) is not tournament:
        _worker.tournament, _worker.host = tournament, _host(tournament)
    try:
        return work(tournament, job, _worker.host)
    finally:
        _worker.closing = threading.Timer(_IDLE, _worker.host.close)
        _worker.closing.daemon = True
        _worker.closing.start()
