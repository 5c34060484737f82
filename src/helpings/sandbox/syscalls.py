"""The system calls that a player may not make. libseccomp turns them into a filter."""

import ctypes
import errno
import fcntl
import functools
import os
import socket
from typing import Any

try:
    import pyseccomp as seccomp
except RuntimeError:  # libseccomp is not installed
    seccomp = None

_LIBC = ctypes.CDLL(None, use_errno=True)
SET_PDEATHSIG, _SET_SECCOMP, _FILTER_MODE, _CLONE_THREAD = 1, 22, 2, 0x10000

_REFUSED = """
    socket connect bind io_uring_setup ptrace process_vm_readv process_vm_writev pidfd_open
    pidfd_send_signal setsid setpgid unshare setns setpriority ioprio_set sched_setscheduler
    sched_setparam sched_setattr memfd_create shmget shmat semget msgget mq_open add_key keyctl
    truncate inotify_add_watch fanotify_init perf_event_open setxattr lsetxattr fsetxattr
    removexattr lremovexattr fremovexattr
"""
# Landlock does not cover these. They report success and do nothing, so that copying a file works.
_IGNORED = """
    chmod fchmod fchmodat chown fchown lchown fchownat utime utimes utimensat futimesat flock
"""
# Calls since Linux 6.5 have these numbers on every processor, and libseccomp may not know them.
# A program must do without them on older kernels anyway.
_NEWER = range(451, 512)
# These have the kernel signal another process, or hold up its files.
_FCNTLS = fcntl.F_SETOWN, 15, fcntl.F_SETSIG, fcntl.F_SETLEASE, fcntl.F_NOTIFY  # 15: F_SETOWN_EX
_IOCTLS = 0x8901, 0x8902, 0x40086602, 0x401C5820  # FIOSETOWN, SIOCSPGRP and a file's attributes


class _Program(ctypes.Structure):
    _fields_ = (("length", ctypes.c_ushort), ("code", ctypes.c_char_p))


def can_filter() -> bool:
    """A kernel that takes filters finds fault with a missing one."""
    _LIBC.prctl(_SET_SECCOMP, _FILTER_MODE, None, 0, 0)
    return seccomp is not None and ctypes.get_errno() == errno.EFAULT


def _deny(rules: Any, names: str, error: int, *conditions: Any) -> None:
    """A name that libseccomp does not know is an error. One that this processor lacks is not."""
    for name in names.split():
        rules.add_rule(seccomp.ERRNO(error), name, *conditions)


def _low_bits(index: int, value: int, mask: int = 0xFFFFFFFF) -> Any:
    return seccomp.Arg(index, seccomp.MASKED_EQ, mask, value)


@functools.cache
def common_filter(may_fork: bool) -> bytes:
    """Compiled here, once, and not in every fork."""
    rules = seccomp.SyscallFilter(seccomp.ALLOW)
    rules.set_attr(seccomp.Attr.ACT_BADARCH, seccomp.ERRNO(errno.EPERM))  # x32 and 32-bit calls
    _deny(rules, _REFUSED, errno.EPERM)
    _deny(rules, _IGNORED, 0)
    for number in _NEWER:
        rules.add_rule(seccomp.ERRNO(errno.ENOSYS), number)
    _deny(rules, "openat2", errno.ENOSYS)  # its flags cannot be read
    _deny(rules, "fallocate", errno.EOPNOTSUPP)  # it would fill a disk between two looks
    _deny(rules, "prlimit64 sched_setaffinity", errno.EPERM, seccomp.Arg(0, seccomp.NE, 0))
    _deny(rules, "prctl", errno.EPERM, _low_bits(0, SET_PDEATHSIG))
    for mode in (os.O_RDONLY, os.O_ACCMODE):  # before its version 3, Landlock lets these truncate
        for name, index in (("open", 1), ("openat", 2)):
            flags = _low_bits(index, mode | os.O_TRUNC, os.O_ACCMODE | os.O_TRUNC)
            _deny(rules, name, errno.EACCES, flags)
    for name, commands in (("fcntl", _FCNTLS), ("ioctl", _IOCTLS)):
        for command in commands:
            _deny(rules, name, errno.EPERM, _low_bits(1, command))
    for kind in (socket.SOCK_DGRAM, socket.SOCK_RAW):  # these can send to any address
        _deny(rules, "socketpair", errno.EPERM, _low_bits(1, kind, 0xF))
    if not may_fork:
        _deny(rules, "fork vfork", errno.EPERM)
        _deny(rules, "clone", errno.EPERM, _low_bits(0, 0, _CLONE_THREAD))
        _deny(rules, "clone3", errno.ENOSYS)  # its flags cannot be read; libc falls back on clone
    ours, theirs = os.pipe()
    with open(ours, "rb") as compiled:
        with open(theirs, "wb") as file:
            rules.export_bpf(file)
        return compiled.read()


def load(compiled: bytes) -> None:
    program = _Program(len(compiled) // 8, compiled)
    if _LIBC.prctl(_SET_SECCOMP, _FILTER_MODE, ctypes.byref(program), 0, 0):
        raise OSError(ctypes.get_errno(), "The kernel refuses a seccomp filter")


def signal_only_itself() -> None:
    rules, others = seccomp.SyscallFilter(seccomp.ALLOW), seccomp.Arg(0, seccomp.NE, os.getpid())
    _deny(rules, "kill tkill tgkill rt_sigqueueinfo rt_tgsigqueueinfo", errno.EPERM, others)
    rules.load()
