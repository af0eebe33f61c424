#!/usr/bin/env python3
"""Lists the public API of the published crates in public-api.txt, or with --check compares it with that file.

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
CRATES = ["anim_core", "anim_batch", "anim_hecs", "anim_gltf", "anim_data"]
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


def members(declaration: str) -> tuple[str, list[str]]:
    """The head of an enum, struct or trait that may grow, and its variants, fields or methods."""
    head, _, body = declaration.partition(" { ")
    if not (head.startswith("#[non_exhaustive]") or head.startswith("pub trait")):
        return declaration, []
    body = re.sub(r"// (Required|Provided) (associated \w+|methods?) ", "", body.removesuffix("}"))
    if head.startswith("pub trait"):
        return head, [part.strip() for part in re.split(r"(?=\b(?:fn|type|const) )", body) if part.strip()]
    return head, [part.strip() for part in re.findall(r"(?:[^,{(<]|\{[^}]*\}|\([^)]*\)|<[^>]*>)+", body) if part.strip()]


def is_kept(member: str, now: list[str]) -> bool:
    """Whether a member is still there. A variant that is not exhaustive may have gained fields at its end."""
    may_grow = member.startswith("#[non_exhaustive]") and member.endswith(" }")
    return member in now or may_grow and any(other.startswith(member.removesuffix("}")) for other in now)


def grown(item: str, listed: list[str]) -> list[str]:
    """The lines of an item. A declaration that has only grown keeps its line, and each new member gets one more."""
    head, now = members(item)
    for line in listed:
        old_head, old = members(line)
        if old and old_head == head and old != now and all(is_kept(member, now) for member in old):
            added = [member for member in now if member not in old]
            # A method without a default would break those who implement the trait.
            if not any(member.endswith(";") for member in added):
                return [line, *(f"and {member}" for member in added)]
    return [item]


def listing() -> str:
    pages = ROOT / "target" / "doc"
    shutil.rmtree(pages, ignore_errors=True)
    packages = [f"--package={crate.replace('_', '-')}" for crate in CRATES]
    features = "--features=save,serde"
    command = ["cargo", "doc", "--locked", "--no-deps", "--target-dir", "target", features, *packages]
    subprocess.run(command, cwd=ROOT, env=os.environ | {"RUSTDOCFLAGS": "-D warnings"}, check=True)
    lines: list[str] = []
    listed = [line.strip() for line in LISTING.read_text(encoding="utf-8").splitlines()]
    for crate in CRATES:
        index = (pages / crate / "index.html").read_text(encoding="utf-8")
        lines += [f"{crate}: {text(code)}" for code in re.findall(r"<code>(pub use .*?)</code>", index)]
        for path in sorted((pages / crate).glob("*.*.html"), key=lambda path: path.name.split(".")[1]):
            lines.append(f"{crate}::{path.name.split('.')[1]}")
            page = path.read_text(encoding="utf-8")
            lines += [f"    {line}" for item in items(page) for line in grown(item, listed)]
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
