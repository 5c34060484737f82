"""A player in the 2013 course's Java format."""

import contextlib
import hashlib
import os
import posixpath
import re
import shutil
import subprocess
import tempfile
from dataclasses import replace
from pathlib import Path, PurePosixPath
from typing import Self

from helpings.core.errors import MachineError, UsageError
from helpings.core.files import cache_folder
from helpings.core.game import Game
from helpings.players import sources, tryout
from helpings.players.host import Host
from helpings.players.hosted import HostedPlayer
from helpings.players.scan import without_java_comments
from helpings.players.submissions import Submission
from helpings.sandbox.limits import Limits
from helpings.sandbox.program import Program, installation

_TO_COMPILE = 120  # seconds


class JavaPlayer(HostedPlayer):
    """Its entry is its class, and then the folder of that class's source if not the top one."""

    @classmethod
    def in_folder(cls, game: Game, submission: Submission) -> Self:
        if not game.java:
            raise UsageError(f"{game.title} has no Java format. Run a program as cmd:COMMAND.")
        files, file = sources.read(submission.files), submission.entry()
        if b"\0" in (code := without_java_comments(files[file])):
            raise UsageError(f"{file} is not UTF-8 text. Save it as UTF-8.")
        package = re.search(rb"(?m)^[^\w\n]*package\s+([\w.]{1,200})\s*;", code)
        path = package[1].decode().strip(".").replace(".", "/") if package else ""
        folder = posixpath.dirname(file)
        entry = [posixpath.join(path, "Player").replace("/", "."), *filter(None, [folder])]
        version = sources.digest(files, entry)
        # The course's entries open their data files by their package's path.
        files = sources.with_data_at(sources.with_data_at(files, folder, path), folder, "")
        return cls("", "", version, "", files, entry=entry)

    def blank(self) -> Self:
        files = {"Player.java": b"class Player {}"}
        return replace(self, version=f"{self.version}-blank", files=files, entry=["Player"])

    def loaded(self, host: Host) -> Self:
        with tryout.refusing("It does not load"), tryout.begun(self, host, tryout.LOAD):
            return self

    def program(self, game: Game, limits: Limits, code: Path) -> Program:
        assert game.java
        javac = _find_javac()
        java = Path(javac).resolve().with_stem("java")
        adapter = _sound(javac, sources.whole_folder(game.java), java)
        paths = code.rglob("*.java")
        own = {
            path.relative_to(code).as_posix(): path.read_bytes() for path in paths if path.is_file()
        }
        folder = "".join(self.entry[1:])
        try:
            classes = _compiled(javac, own, folder, adapter)
        except UsageError:  # old versions and tests may lie there too
            _sound(javac, {"Sound.java": b"class Sound {}"}, adapter, cached=False)
            classes = _compiled(javac, _needed(own, folder), folder, adapter)
        options = ["-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-XX:-UsePerfData", "-Xms16m"]
        # Classes are new in each game, so their loops must be compiled early and at once.
        options += ["-Xbatch", "-XX:Tier3BackEdgeThreshold=2000"]
        # Moving the JDK's stored classes to a random address slows each start. Old JDKs never do.
        options += ["-XX:+IgnoreUnrecognizedVMOptions", "-XX:+UnlockDiagnosticVMOptions"]
        options += ["-XX:ArchiveRelocationMode=0"]
        options += [f"-Xmx{limits.memory // 1024}k", "-Djava.io.tmpdir=.", "-cp", str(adapter)]
        words = [str(java), "-Dfile.encoding=UTF-8", *options, "helpings.Adapter", str(classes)]
        readable = [str(adapter), str(classes), *installation(java)]
        memory = limits.memory + 2**30
        return Program(str(code), [*words, ".", self.entry[0]], readable, memory, seeded=False)


def _sound(javac: str, files: sources.Files, against: Path, cached: bool = True) -> Path:
    """Compile our own sources. If that fails, it is the machine's fault."""
    try:
        classes = _compiled(javac, files, "", against)
    except (UsageError, OSError) as error:
        said = str(error).removeprefix("It does not compile: ")
        raise MachineError(f"Java players need a JDK, and {javac} does not work: {said}") from None
    if not cached:
        shutil.rmtree(classes, ignore_errors=True)
    return classes


def _needed(files: sources.Files, folder: str) -> sources.Files:
    """Player.java and the sources whose names it mentions, directly or not."""
    by_name = {PurePosixPath(path).stem.encode(): path for path in sorted(files, key=len)[::-1]}
    waiting, found = [posixpath.join(folder, "Player.java")], sources.Files()
    while waiting:
        path = waiting.pop()
        found[path] = files[path]
        words = {*re.findall(rb"\w+", without_java_comments(files[path]))} - {b"Player"}
        waiting += {by_name[word] for word in words & by_name.keys()} - {*found, *waiting}
    return found


def _find_javac() -> str:
    javac = shutil.which("javac")
    if not javac:
        raise MachineError(
            "Java players need a JDK, and there is no javac on the PATH. Install one (on Debian "
            "or Ubuntu: apt install default-jdk-headless)."
        )
    return javac


def _compiled(javac: str, files: sources.Files, folder: str, against: Path) -> Path:
    """Compile the sources in one inner folder, and what they need of the others, just once."""
    # To javac a stray byte in a comment is an error, and so is a byte-order mark.
    files = {
        name: text.decode("utf-8-sig", "replace").encode()
        for name, text in files.items()
        if name.endswith(".java") and not (folder and "/sim/" in f"/{name}")  # the course's own
    }
    # No processors: compiling must run no code.
    options = ["-proc:none", "-nowarn", "-encoding", "UTF-8", "-J-Xmx1g", "-cp", str(against)]
    options += ["-XDstringConcat=inline"]  # the usual way is linked again in every game
    roots = [f"./{root}" for root in PurePosixPath(folder).parents]
    options += ["-sourcepath", os.pathsep.join(roots)] if roots else []
    name = hashlib.sha256(repr((sorted(files.items()), folder, options)).encode()).hexdigest()[:16]
    classes = cache_folder("java") / name
    if not classes.is_dir():
        with tempfile.TemporaryDirectory(dir=classes.parent) as draft:
            built, copy = Path(draft, "classes"), Path(draft, "sources")
            sources.write(files, copy)
            names = [f"./{name}" for name in files if name.startswith(f"{folder}/".lstrip("/"))]
            command = [javac, *options, "-d", str(built), *names]
            done = _run(command, copy)
            if done.returncode or not built.is_dir():
                raise UsageError(
                    f"It does not compile: {(done.stderr or done.stdout)[:1500].rstrip()}"
                )
            try:
                built.rename(classes)
            except OSError:  # another worker was first
                if not classes.is_dir():
                    raise
    return classes


def _run(command: list[str], folder: Path) -> subprocess.CompletedProcess[str]:
    for _ in range(2):  # the machine may have slept through one try
        with contextlib.suppress(subprocess.TimeoutExpired):
            return subprocess.run(
                command, cwd=folder, capture_output=True, errors="replace", timeout=_TO_COMPILE
            )
    raise UsageError(f"It does not compile within {_TO_COMPILE} s.")
