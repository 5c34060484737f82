"""What a sandbox runs."""

import site
import sys
import sysconfig
from pathlib import Path

import msgspec


class Program(msgspec.Struct):
    words: list[str]  # a command, or the arguments of `module`
    data: str  # the folder whose files it can open by relative paths
    readable: list[str]  # besides its own files
    memory: int
    module: str = ""  # a Python module, whose `main` is called in place of a command
    preload: list[str] = []  # modules to import once, before forking
    import_path: list[str] = []
    may_fork: bool = False
    reusable: bool = False  # it can make itself fresh, so one process plays many games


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
