"""Linux's guards around a player: Landlock for files and signals, seccomp for the rest."""

import ctypes
import os
import resource
import signal
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from landlock import FSAccess, plumbing

from helpings.sandbox import syscalls
from helpings.sandbox.limits import MAX_FILE_BYTES

_LIBC = ctypes.CDLL(None, use_errno=True)
_SET_NO_NEW_PRIVS, _CAPABILITY_VERSION = 38, 0x20080522

_READ_FILE = FSAccess.READ_FILE | FSAccess.EXECUTE
_READ = _READ_FILE | FSAccess.READ_DIR
_WRITE = _READ | FSAccess.WRITE_FILE | FSAccess.TRUNCATE | FSAccess.REFER
_WRITE |= FSAccess.MAKE_REG | FSAccess.MAKE_DIR | FSAccess.REMOVE_FILE | FSAccess.REMOVE_DIR
_SINCE = {FSAccess.REFER: 2, FSAccess.TRUNCATE: 3, FSAccess.IOCTL_DEV: 5}  # Landlock's versions
_SCOPES_SINCE, _SIGNALS_AND_SOCKETS = 6, 3

# Not all of /usr: people keep their work in /usr/src.
_SYSTEM = """
    /bin /lib /lib64 /usr/bin /usr/lib /usr/lib64 /usr/libexec /usr/share /usr/local/lib
    /etc/ld.so.cache /etc/localtime /etc/ssl/openssl.cnf /etc/java* /dev/urandom /dev/random
    /proc/cpuinfo /proc/meminfo /proc/stat /sys/devices/system/cpu
"""


def landlock_version() -> int:
    """0 if the kernel has no Landlock, or a container refuses it."""
    ctypes.set_errno(0)  # the library takes any earlier error for its own
    try:
        return int(plumbing.landlock_abi_version())
    except OSError, ValueError:
        return 0


def unenforced() -> list[str]:
    """What this machine cannot keep a player from."""
    files = [] if landlock_version() else ["files"]
    return files + ([] if syscalls.can_filter() else ["sockets", "other processes"])


def readable_places(readable: Iterable[str]) -> list[Path]:
    """All that a player may read, if its program needs `readable`."""
    system = [path for name in _SYSTEM.split() for path in Path("/").glob(name[1:])]
    paths = {path.resolve() for path in [*system, *map(Path, readable)] if os.path.exists(path)}
    return sorted(path for path in paths if paths.isdisjoint(path.parents))


def limit(kind: int, most: int) -> None:
    """Set one of this process's limits, within the one that it has inherited."""
    inherited = resource.getrlimit(kind)[1]
    most = most if inherited == resource.RLIM_INFINITY else min(most, inherited)
    resource.setrlimit(kind, (most, most))


class Guards:
    """Prepared once for a kind of program, then entered by each of its processes."""

    def __init__(
        self,
        readable: Sequence[str],
        hidden: Sequence[str],
        may_fork: bool,
        root: str,
        version: int,
    ) -> None:
        """`root` holds the working folders. `version` is that of Landlock."""
        places, self._version = readable_places(readable), version
        self._rules = [(str(p), _READ if p.is_dir() else _READ_FILE) for p in places]
        self._rules.append((os.devnull, FSAccess.READ_FILE | FSAccess.WRITE_FILE))
        self._every = sum(each for each in FSAccess if version >= _SINCE.get(each, 1))
        self._filter = syscalls.common_filter(may_fork) if syscalls.can_filter() else None
        # Landlock only grants, so hiding a folder takes a rule for all that lies around it. That
        # is too slow for each process, so it is a layer of its own.
        shown = [(str(path), FSAccess.READ_FILE) for path in _around(places, [*map(Path, hidden)])]
        shown += [(place, FSAccess.READ_FILE) for place in (os.devnull, "/proc")]
        handled = FSAccess.READ_FILE | FSAccess.REFER
        self.layer = _ruleset([*shown, (root, handled)], handled & self._every) if version else 0

    def enter(self, scratch: str) -> None:
        """Confine this process and all that it starts, for good."""
        limit(resource.RLIMIT_CORE, 0)
        limit(resource.RLIMIT_FSIZE, MAX_FILE_BYTES)
        _LIBC.prctl(_SET_NO_NEW_PRIVS, 1, 0, 0, 0)
        is_scoped = self._version >= _SCOPES_SINCE
        if self._version:
            rules = [*self._rules, (scratch, _WRITE), ("/proc/self", _READ)]
            own = _ruleset(rules, self._every, _SIGNALS_AND_SOCKETS * is_scoped)
            for layer in (self.layer, own):
                plumbing.get_restrict_self()(layer, 0)
            os.close(own)
        # Without capabilities, a run as root cannot lift its own limits.
        _LIBC.capset((ctypes.c_uint32 * 2)(_CAPABILITY_VERSION, 0), (ctypes.c_uint32 * 6)())
        _LIBC.prctl(syscalls.SET_PDEATHSIG, signal.SIGKILL.value, 0, 0, 0)
        if self._filter:
            syscalls.load(self._filter)
            if not is_scoped:
                syscalls.signal_only_itself()


def _around(paths: Iterable[Path], hidden: Sequence[Path]) -> Iterator[Path]:
    for path in paths:
        if not any(each.is_relative_to(path) for each in hidden):
            yield path
        elif path not in hidden:
            yield from _around((p for p in path.iterdir() if not p.is_symlink()), hidden)


class _Scoped(plumbing.RulesetAttr):  # type: ignore[misc]
    """The library lacks the later fields, and a command needs them to signal its own children."""

    _fields_ = (("handled_access_net", ctypes.c_uint64), ("scoped", ctypes.c_uint64))


def _ruleset(rules: Iterable[tuple[str, int]], handled: int, scoped: int = 0) -> int:
    ctypes.set_errno(0)
    about = _Scoped(handled, 0, scoped)
    ruleset: int = plumbing.get_create_ruleset()(ctypes.byref(about), ctypes.sizeof(about), 0)
    for path, access in rules:
        file = os.open(path, os.O_PATH)
        rule = plumbing.PathBeneathAttr(int(access) & int(handled), file)
        plumbing.get_add_rule()(ruleset, 1, ctypes.byref(rule), 0)
        os.close(file)
    return ruleset
