"""What a sandbox runs."""

import os
import site
import sys
import sysconfig
from pathlib import Path

import msgspec

OWN = "{own}/"  # in a command's word, this stands for the working folder


class Program(msgspec.Struct):
    code: str  # the folder that holds a copy of the player's own files
    words: list[str]  # a command, or the arguments of `module`
    readable: list[str]  # besides its own files
    memory: int
    module: str = ""  # in place of a command: a Python module with `before_fork` and `main`
    preload: list[str] = []  # modules to import once, before forking
    import_path: list[str] = []
    hidden: list[str] = []  # real paths within `readable` that it may not read
    may_fork: bool = False
    seeded: bool = True  # so that the same requests should bring the same answers

    def command(self, scratch: str) -> list[str]:
        return [word.replace(OWN, os.path.join(scratch, ""), 1) for word in self.words]


def python_libraries() -> list[str]:
    libraries = [sysconfig.get_path("stdlib"), *site.getsitepackages(), site.getusersitepackages()]
    return [*libraries, str(Path(__file__).parents[1]), *installation(Path(sys.executable))]


def installation(program: Path) -> list[str]:
    """The folders that come with a program. Never the prefix itself, which may hold one's work."""
    folders = []
    for path in (program, program.resolve()):
        if path.parent.name in ("bin", "shims"):
            names = [path.parent.name, "lib", "lib64", "libexec", "conf", "pyvenv.cfg"]
            if path.parent.name == "shims":  # pyenv and its kin
                names += ["bin", "versions", "version", "plugins", "pyenv.d", "installs"]
            folders += [str(path.parents[1] / name) for name in names]
    return folders
