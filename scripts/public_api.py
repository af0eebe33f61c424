#!/usr/bin/env python3
"""Lists the public API of the four crates in public-api.txt, or with --check compares it with that file.

The list is read from the pages of the stable rustdoc, which are built with warnings denied.
"""

import difflib
import html
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
LISTING = ROOT / "public-api.txt"
CRATES = ["anim_core", "anim_batch", "anim_hecs", "anim_gltf"]
DECLARATION = re.compile(r'<pre class="rust item-decl">(.*?)</pre>', re.S)
HEADER = re.compile(r'<h([34]) class="code-header">(.*?)</h\1>', re.S)


def text(markup: str) -> str:
    markup = re.sub(r'<summary.*?</summary>|<a [^>]*class="tooltip".*?</a>', "", markup, flags=re.S)
    plain = html.unescape(re.sub(r"<[^>]+>", "", re.sub(r"</?div[^>]*>", " ", markup)))
    return " ".join(plain.split()).replace("( ", "(").replace(", )", ")")


def section(page: str, name: str) -> str:
    """The part of a page under one heading."""
    found = re.search(rf'<h2 id="{name}".*?(?=<h2 id="[^"]*" class="section-header"|\Z)', page, re.S)
    return found[0] if found else ""


def items(page: str) -> Iterator[str]:
    yield from map(text, DECLARATION.findall(page))
    yield from (text(header) for _, header in HEADER.findall(section(page, "implementations")))
    # The methods of a trait are listed with the trait, and of the automatic traits two are promised.
    for name in ("trait-implementations", "foreign-impls"):
        yield from sorted(text(header) for level, header in HEADER.findall(section(page, name)) if level == "3")
    automatic = (text(header) for _, header in HEADER.findall(section(page, "synthetic-implementations")))
    yield from (header for header in automatic if re.search(r"\b(Send|Sync) for", header))


def listing() -> str:
    pages = ROOT / "target" / "doc"
    shutil.rmtree(pages, ignore_errors=True)
    packages = [f"--package={crate.replace('_', '-')}" for crate in CRATES]
    command = ["cargo", "doc", "--locked", "--no-deps", "--target-dir", "target", *packages]
    subprocess.run(command, cwd=ROOT, env=os.environ | {"RUSTDOCFLAGS": "-D warnings"}, check=True)
    lines: list[str] = []
    for crate in CRATES:
        index = (pages / crate / "index.html").read_text(encoding="utf-8")
        lines += [f"{crate}: {text(code)}" for code in re.findall(r"<code>(pub use .*?)</code>", index)]
        for path in sorted((pages / crate).glob("*.*.html"), key=lambda path: path.name.split(".")[1]):
            lines.append(f"{crate}::{path.name.split('.')[1]}")
            lines += [f"    {item}" for item in items(path.read_text(encoding="utf-8"))]
    return "\n".join(lines) + "\n"


def main(arguments: list[str]) -> int:
    if arguments not in ([], ["--check"]):
        print(__doc__, file=sys.stderr)
        return 2
    current = listing()
    if not arguments:
        LISTING.write_text(current, encoding="utf-8")
        return 0
    listed = LISTING.read_text(encoding="utf-8")
    difference = list(difflib.unified_diff(listed.splitlines(), current.splitlines(), "listed", "now", lineterm=""))
    if difference:
        print("\n".join(difference))
        print("The public API has changed. If it has only grown, run `just api` and commit the result.")
    return 1 if difference else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
