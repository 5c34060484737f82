"""The recipe for each kind of hosted player."""

import hashlib
import os
import shutil
import site
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path

from helpings.core.errors import UsageError
from helpings.core.files import cache_folder
from helpings.core.game import Game
from helpings.hosting import sources
from helpings.hosting.entrants import OWN, Entrant
from helpings.hosting.limits import Limits
from helpings.hosting.recipe import Recipe

# Slow to import and harmless to, so the warm parent does it for the players that use them.
_LIBRARIES = ("numpy", "scipy", "pandas", "sklearn", "networkx", "numba", "torch", "gymnasium")


def home_of(entrant: Entrant) -> Path:
    """Where a player's files go within its code folder. Java entries rely on their package's."""
    if entrant.kind == "java":
        return Path(*entrant.entry[0].split(".")[:-1])
    return Path(Path(entrant.folder).name)


def recipe(game: Game, entrant: Entrant, code: Path, limits: Limits) -> Recipe:
    home = code / home_of(entrant)
    if entrant.kind == "python":
        imported = {
            module
            for name, source in entrant.files.items()
            if name.endswith(".py")
            for dots, module in sources.imports(source)
            if not dots and module.split(".")[0] in _LIBRARIES and "._" not in module
        }
        preload = [f"{game.package}.adapter", "numpy.random", *sorted(imported)]
        words = [game.package, str(home), *entrant.entry]
        return Recipe(str(code), words, _python_libraries(), limits.memory, True, preload)
    if entrant.kind == "java":
        return _java(game, entrant, code, limits)
    words = [word.replace(OWN, f"{home}{os.sep}", 1) for word in entrant.entry]
    words[0] = shutil.which(words[0]) or words[0]
    programs = [words[0], *filter(os.path.isfile, words[1:])]
    readable = _python_libraries() + [f for word in programs for f in _installation(Path(word))]
    for content in entrant.files.values():
        if content.startswith(b"#!"):  # a script's interpreter is part of its runtime
            for word in content.splitlines()[0][2:].decode(errors="replace").split():
                readable += _installation(Path(shutil.which(word) or os.devnull))
    return Recipe(str(code), words, readable, limits.memory, may_fork=True)


def _python_libraries() -> list[str]:
    libraries = [sysconfig.get_path("stdlib"), *site.getsitepackages(), site.getusersitepackages()]
    return [*libraries, str(Path(__file__).parents[1]), *_installation(Path(sys.executable))]


def _installation(program: Path) -> list[str]:
    """The folders that come with a program. Never the prefix itself, which may hold one's work."""
    folders = []
    for path in (program, program.resolve()):
        if path.parent.name in ("bin", "shims"):
            names = [path.parent.name, "lib", "lib64", "libexec", "conf", "pyvenv.cfg"]
            if path.parent.name == "shims":  # pyenv and its kin
                names += ["bin", "versions", "version", "plugins", "pyenv.d", "installs"]
            folders += [str(path.parents[1] / name) for name in names]
    return folders


def find_javac() -> str:
    javac = shutil.which("javac")
    if not javac:
        raise UsageError(
            "Java players need a JDK, and there is no javac on the PATH. Install one (on Debian "
            "or Ubuntu: apt install default-jdk-headless)."
        )
    return javac


def _java(game: Game, entrant: Entrant, code: Path, limits: Limits) -> Recipe:
    javac = find_javac()
    java = Path(javac).resolve().with_stem("java")
    adapter = _compiled(javac, game.folder / "java", java)
    classes = _compiled(javac, code, adapter)
    options = ["-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-XX:-UsePerfData", "-Xms16m"]
    options += [f"-Xmx{limits.memory // 1024}k", "-Djava.io.tmpdir=.", "-cp", str(adapter)]
    words = [str(java), *options, "helpings.Adapter", str(classes), str(code), *entrant.entry]
    readable = [str(adapter), str(classes), *_installation(java)]
    return Recipe(str(code), words, readable, limits.memory + 2**30, reusable=True)


def _compiled(javac: str, folder: Path, against: Path) -> Path:
    """Compile a folder's sources once; later runs find the classes in the cache."""
    files = {name: text for name, text in sources.whole_folder(folder).items() if ".java" in name}
    name = hashlib.sha256(repr((sorted(files.items()), against)).encode()).hexdigest()[:16]
    classes = cache_folder("java") / name
    if not classes.is_dir():
        with tempfile.TemporaryDirectory(dir=classes.parent) as draft:
            built = Path(draft, "classes")
            # Latin-1 accepts any bytes in a comment. No processors: compiling must run no code.
            options = ["-proc:none", "-nowarn", "-encoding", "latin1", "-cp", str(against)]
            names = [f"./{name}" for name in files if name.endswith(".java")]
            command = [javac, *options, "-d", str(built), *names]
            done = subprocess.run(command, cwd=folder, capture_output=True, errors="replace")
            if done.returncode:
                raise UsageError(f"It does not compile: {done.stderr[:1500].rstrip()}")
            try:
                built.rename(classes)
            except OSError:  # another worker was first
                if not classes.is_dir():
                    raise
    return classes
