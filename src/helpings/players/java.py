"""A player in the 2013 course's Java format."""

import hashlib
import re
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Self

from helpings.core.errors import UsageError
from helpings.core.files import cache_folder
from helpings.core.game import Game
from helpings.players import sources
from helpings.players.host import Host
from helpings.players.hosted import HostedPlayer
from helpings.sandbox.limits import Limits
from helpings.sandbox.program import Program, installation


class JavaPlayer(HostedPlayer):
    @classmethod
    def in_folder(cls, game: Game, folder: Path) -> Self:
        if not game.java:
            raise UsageError(f"{game.title} has no Java format. Run {folder.name} as cmd:COMMAND.")
        source = (folder / "Player.java").read_text("latin-1")
        package = re.search(r"(?m)^\W*package\s+([\w.]+)\s*;", source)
        return cls.of_folder(folder, [f"{package[1]}.Player" if package else "Player"])

    @property
    def home(self) -> Path:
        """Entries open their data files by their package's path."""
        return Path(*self.entry[0].split(".")[:-1])

    def load_error(self, host: Host) -> str | None:
        _find_javac()  # its lack is the machine's fault, so no reason to leave an entry out
        return super().load_error(host)

    def program(self, game: Game, limits: Limits, code: Path) -> Program:
        assert game.java
        javac = _find_javac()
        java = Path(javac).resolve().with_stem("java")
        adapter = _compiled(javac, game.java, java)
        classes = _compiled(javac, code, adapter)
        options = ["-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-XX:-UsePerfData", "-Xms16m"]
        # Classes are new in each game, so their loops must be compiled early and at once.
        options += ["-Xbatch", "-XX:Tier3BackEdgeThreshold=2000"]
        options += [f"-Xmx{limits.memory // 1024}k", "-Djava.io.tmpdir=.", "-cp", str(adapter)]
        words = [str(java), *options, "helpings.Adapter", str(classes), str(code), *self.entry]
        readable = [str(adapter), str(classes), *installation(java)]
        return Program(str(code), words, str(code), readable, limits.memory + 2**30, seeded=False)


def _find_javac() -> str:
    javac = shutil.which("javac")
    if not javac:
        raise UsageError(
            "Java players need a JDK, and there is no javac on the PATH. Install one (on Debian "
            "or Ubuntu: apt install default-jdk-headless)."
        )
    return javac


def _compiled(javac: str, folder: Path, against: Path) -> Path:
    """Compile a folder's sources once; later runs find the classes in the cache."""
    files = {name: text for name, text in sources.whole_folder(folder).items() if ".java" in name}
    # Latin-1 accepts any bytes in a comment. No processors: compiling must run no code.
    options = ["-proc:none", "-nowarn", "-encoding", "latin1", "-cp", str(against)]
    options += ["-XDstringConcat=inline"]  # the usual way is linked again in every game
    name = hashlib.sha256(repr((sorted(files.items()), options)).encode()).hexdigest()[:16]
    classes = cache_folder("java") / name
    if not classes.is_dir():
        with tempfile.TemporaryDirectory(dir=classes.parent) as draft:
            built = Path(draft, "classes")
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
