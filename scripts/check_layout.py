#!/usr/bin/env python3
"""Checks that each folder of a crate uses only those above it, and that no files import each other in a circle.

The order of the folders is read from the tables in docs/architecture.md, so that page cannot fall behind.
"""

import graphlib
import re
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
CRATES = ["anim-core", "anim-hecs"]
# These stand side by side, and none of them may use another.
APART = {"target", "pose", "hierarchy"}
USE = re.compile(r"^(?:pub(?:\([^)]*\))? )?use ([^;]*);", re.M)


def folder_order(crate: str) -> list[str]:
    page = (ROOT / "docs" / "architecture.md").read_text(encoding="utf-8")
    section = re.split(r"^## ", page.split(f"## Folders of `{crate}`")[1], flags=re.M)[0]
    cells = re.findall(r"^\| (`[^|]*) \|", section, re.M)
    return [name for cell in cells for name in re.findall(r"`(\w+)`", cell)]


def imports(file: Path) -> Iterator[list[str]]:
    """The path of each name that a file imports."""
    for tree in USE.findall(file.read_text(encoding="utf-8")):
        head, _, names = tree.partition("{")
        for name in names.rstrip("}").split(",") if names else [""]:
            if path := re.findall(r"\w+", (head + name).split(" as ")[0]):
                if name.strip() or not names:
                    yield path


def module_file(folder: Path) -> Path:
    return next(file for file in (folder / "mod.rs", folder / "lib.rs") if file.exists())


def resolve(source: Path, file: Path, path: list[str]) -> Path | None:
    """The file that defines what `file` knows by this path, or None if it is another crate's."""
    for index, name in enumerate(path):
        is_folder = file.name in ("mod.rs", "lib.rs")
        if name == "crate":
            file = source / "lib.rs"
        elif name == "super":
            file = module_file(file.parent.parent if is_folder else file.parent)
        elif is_folder and (file.parent / f"{name}.rs").exists():
            file = file.parent / f"{name}.rs"
        elif is_folder and (file.parent / name).is_dir():
            file = module_file(file.parent / name)
        elif index == 0:
            return None
        else:
            onward = next((other for other in imports(file) if other[-1] == name), None) if is_folder else None
            return (resolve(source, file, onward) if onward else None) or file
    return file


def problems(crate: str) -> Iterator[str]:
    source, order = ROOT / "crates" / crate / "src", folder_order(crate)

    def folder(file: Path) -> str:
        return file.relative_to(source).parts[0].removesuffix(".rs")

    files = [file for file in sorted(source.rglob("*.rs")) if file.name != "lib.rs"]
    if unlisted := {folder(file) for file in files} ^ set(order):
        yield f"{crate}: the table and the folders differ in {sorted(unlisted)}"
        return
    graph = {file: {resolve(source, file, path) for path in imports(file)} & set(files) - {file} for file in files}
    for file, used in graph.items():
        for other in sorted(used):
            own, their = folder(file), folder(other)
            if order.index(their) > order.index(own) or own != their and {own, their} <= APART:
                yield f"{file.relative_to(ROOT)} may not use {other.relative_to(source)}"
    try:
        graphlib.TopologicalSorter(graph).prepare()
    except graphlib.CycleError as error:
        yield f"{crate}: a circle: " + " <- ".join(str(file.relative_to(source)) for file in error.args[1])


def main() -> int:
    found = [problem for crate in CRATES for problem in problems(crate)]
    print("\n".join(found) or "The folders are in order.")
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
