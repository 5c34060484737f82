"""Linux's guards around a player: Landlock for files and signals, seccomp for the rest."""

import contextlib
import ctypes
import errno
import functools
import os
import resource
import signal
import socket
from collections.abc import Sequence
from pathlib import Path

import landlockpy
import seccompy
from landlockpy import AccessFS, Ruleset, Scope
from seccompy import ArgCmp, CmpOp, Filter

from helpings.sandbox.limits import MAX_FILE_BYTES

_LIBC = ctypes.CDLL(None, use_errno=True)
_SET_PDEATHSIG, _CLONE_THREAD, _CAPABILITY_VERSION, _X32 = 1, 0x10000, 0x20080522, 0x40000000
_SCOPED_SIGNALS = 6  # the Landlock version that closes signals

_READ_FILE = AccessFS.READ_FILE | AccessFS.EXECUTE
_READ = _READ_FILE | AccessFS.READ_DIR
_WRITE = _READ | AccessFS.WRITE_FILE | AccessFS.TRUNCATE | AccessFS.REFER
_WRITE |= AccessFS.MAKE_REG | AccessFS.MAKE_DIR | AccessFS.REMOVE_FILE | AccessFS.REMOVE_DIR

# Not all of /usr: people keep their work in /usr/src.
_SYSTEM = """
    /bin /lib /lib64 /usr/bin /usr/lib /usr/lib64 /usr/libexec /usr/share /usr/local/lib
    /etc/ld.so.cache /etc/localtime /etc/ssl/openssl.cnf /etc/java* /dev/urandom /dev/random
    /proc/cpuinfo /proc/meminfo /proc/stat /sys/devices/system/cpu
"""
_REFUSED = """
    socket connect bind io_uring_setup ptrace process_vm_readv process_vm_writev pidfd_open
    setsid setpgid unshare setns setpriority ioprio_set sched_setscheduler sched_setparam
    sched_setattr memfd_create shmget shmat semget msgget mq_open add_key keyctl truncate
    inotify_add_watch fanotify_init flock perf_event_open setxattr lsetxattr fsetxattr
    removexattr lremovexattr fremovexattr setxattrat removexattrat
"""
# Landlock does not cover these. They report success and do nothing, so that copying a file works.
_IGNORED = """
    chmod fchmod fchmodat fchmodat2 chown fchown lchown fchownat utime utimes utimensat futimesat
"""


def unenforced() -> list[str]:
    """What this kernel cannot keep a player from."""
    files = [] if landlockpy.supported() else ["files"]
    return files + ([] if seccompy.supported() else ["sockets", "other processes"])


class Guards:
    """Prepared once for a player, then entered by each of its processes."""

    def __init__(self, readable: Sequence[str], may_fork: bool) -> None:
        system = [path for name in _SYSTEM.split() for path in Path("/").glob(name[1:])]
        paths = {path.resolve() for path in [*system, *map(Path, readable)] if path.exists()}
        outermost = [path for path in paths if paths.isdisjoint(path.parents)]
        self._rules = [(str(path), _READ if path.is_dir() else _READ_FILE) for path in outermost]
        self._rules.append((os.devnull, AccessFS.READ_FILE | AccessFS.WRITE_FILE))
        self._landlock = landlockpy.abi_version() if landlockpy.supported() else 0
        self._filter = _filter(may_fork) if seccompy.supported() else None

    def enter(self, scratch: str) -> None:
        """Confine this process and all that it starts, for good."""
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_FSIZE, (MAX_FILE_BYTES, MAX_FILE_BYTES))
        if self._landlock:
            with Ruleset(scoped=Scope.SIGNAL | Scope.ABSTRACT_UNIX_SOCKET) as rules:
                for path, access in [*self._rules, (scratch, _WRITE), ("/proc/self", _READ)]:
                    rules.allow_path(path, access)
                rules.restrict()
        # Without capabilities, a run as root cannot lift its own limits.
        _LIBC.capset((ctypes.c_uint32 * 2)(_CAPABILITY_VERSION, 0), (ctypes.c_uint32 * 6)())
        _LIBC.prctl(_SET_PDEATHSIG, signal.SIGKILL.value, 0, 0, 0)
        if self._filter:
            self._filter.load()
            if self._landlock < _SCOPED_SIGNALS:
                _signal_filter(os.getpid()).load()


def _deny(rules: Filter, names: str, error: int, *conditions: ArgCmp) -> None:
    for name in names.split():
        with contextlib.suppress(ValueError):  # not every processor has every call
            rules.errno(name, error, args=conditions)


def _low_bits(index: int, value: int, mask: int = 0xFFFFFFFF) -> ArgCmp:
    return ArgCmp(index, CmpOp.MASKED_EQ, value, mask)


@functools.cache
def _filter(may_fork: bool) -> Filter:
    rules = Filter()
    _deny(rules, _REFUSED, errno.EPERM)
    _deny(rules, _IGNORED, 0)
    _deny(rules, "prlimit64 sched_setaffinity", errno.EPERM, ArgCmp(0, CmpOp.NE, 0))
    _deny(rules, "prctl", errno.EPERM, _low_bits(0, _SET_PDEATHSIG))
    for kind in (socket.SOCK_DGRAM, socket.SOCK_RAW):  # these can send to any address
        _deny(rules, "socketpair", errno.EPERM, _low_bits(1, kind, 0xF))
    rules.errno(_X32 | seccompy.syscall_nr("socket"), errno.EPERM)
    if not may_fork:
        _deny(rules, "fork vfork", errno.EPERM)
        _deny(rules, "clone", errno.EPERM, _low_bits(0, 0, _CLONE_THREAD))
        _deny(rules, "clone3", errno.ENOSYS)  # its flags cannot be read; libc falls back on clone
    assert rules.program  # assembled here, once, and not in every fork
    return rules


def _signal_filter(pid: int) -> Filter:
    rules = Filter()
    others = ArgCmp(0, CmpOp.NE, pid)
    _deny(rules, "kill tkill tgkill rt_sigqueueinfo rt_tgsigqueueinfo", errno.EPERM, others)
    return rules
