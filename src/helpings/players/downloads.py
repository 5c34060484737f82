"""The layouts of a course site's download, turned into a folder for each student."""

import collections
import re

import yaml

from helpings.core.errors import UsageError
from helpings.players.tree import File, Folder, Item

_CANVAS = re.compile(
    r"(?:(?:LATE_)?(?P<anonymous>anon_[^\W_]+)|(?P<name>.+?)_(?:(?i:late)_)?(?P<id>\d+))"
    r"_(?:\d{3,}_(?P<file>.+)|(?P<typed>(?:text|link)\.html))"
)
_COPY = re.compile(r"(?:-\d+| ?\(\d+\))+(?=\.\w+$)")  # added to a name that was used before
_GRADESCOPE = "submission_metadata.yml"


def by_student(folder: Folder) -> Folder | None:
    """None if it is no such download. What belongs to no student stays as it is."""
    others = dict(folder.items)
    students = _gradescope(others) or _canvas(others)
    if not students:
        return None
    counts = collections.Counter([*others, *(name for name, _ in students)])
    for (name, number), item in students.items():
        others[name if counts[name] == 1 else f"{name} {number}"] = item
    return Folder(lambda: others, folder.path)


_Students = dict[tuple[str, str], Item]  # by name and number


def _canvas(items: dict[str, Item]) -> _Students:
    """Takes the students' files out of `items`."""
    handed_in = collections.defaultdict[tuple[str, str], dict[str, tuple[str, Item]]](dict)
    for name, item in items.items():
        if isinstance(item, File) and (match := _CANVAS.fullmatch(name)):
            student = match["anonymous"] or match["name"], match["id"] or ""
            handed_in[student][name] = match["file"] or match["typed"], item
    if len(handed_in) == 1 and len(next(iter(handed_in))[1]) in (1, 2):  # as in lab_1_2027_ada.py
        return {}
    for name in [name for files in handed_in.values() for name in files]:
        del items[name]
    return {student: Folder(_own_names(files).copy) for student, files in handed_in.items()}


def _own_names(files: dict[str, tuple[str, Item]]) -> dict[str, Item]:
    """Two files that would get one name keep their long ones, so that neither is preferred."""
    counts = collections.Counter(_COPY.sub("", own) for own, _ in files.values())
    named = {}
    for long, (own, file) in files.items():
        first, is_code = _COPY.sub("", own), own.endswith((".py", ".java", ".zip"))
        if not is_code:  # table-2.csv may be its true name
            named[own] = file
        if is_code or counts[first] == 1:
            named[first if counts[first] == 1 else long] = file
    return {name: file for name, file in named.items() if not name.startswith(".")}


def _gradescope(items: dict[str, Item]) -> _Students:
    """Takes the students' folders out of `items`."""
    metadata = items.get(_GRADESCOPE)
    if not isinstance(metadata, File) or not any(re.match(r"submission_\d", n) for n in items):
        return {}
    students = _Students()
    try:
        loader = yaml.CBaseLoader if yaml.__with_libyaml__ else yaml.BaseLoader
        for key, about in yaml.load(metadata.read(), loader).items():
            name = " & ".join(person[":name"] for person in about[":submitters"]) or key
            students[name.replace("/", " "), key.split("_")[-1]] = items.pop(key, Folder(dict))
    except yaml.YAMLError, AttributeError, KeyError, TypeError:
        raise UsageError(f"{_GRADESCOPE} is not as Gradescope writes it. Export again.") from None
    del items[_GRADESCOPE]
    return students
