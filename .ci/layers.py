#!/usr/bin/env python3
"""Checks that includes point one way, and that SDL and OpenGL stay in the view."""

import re
import sys
from pathlib import Path

# From the bottom up: each layer's folder, and the lower layers whose private headers it may use.
LAYERS = {
    "physics": [],
    "engine": [],
    "engine/view": [],
    "game": ["engine"],
    "editor": ["engine", "game"],
}
INCLUDE = re.compile(r'\s*#\s*include\s*[<"]([^>"]+)[>"]')
PLATFORM = re.compile(r"SDL|glad/|GL/|GLES|EGL/|imgui|backends/")


def layer_of(path):
    return max((name for name in LAYERS if path.is_relative_to(name)), key=len, default=None)


def is_public(path):
    return path.is_relative_to(f"{layer_of(path)}/include")


def resolve(root, source, name):
    """The file that an include means, from the root, or None for another project's."""
    owners = [layer_of(source), *LAYERS[layer_of(source)], *LAYERS]
    below = [root / owner / part for owner in owners for part in ("", "src", "include")]
    for folder in [root / source.parent, *below, root]:
        found = (folder / name).resolve()
        if found.is_file() and found.is_relative_to(root):
            return found.relative_to(root)
    return None


def objection(source, name, target, ui_file):
    own, order = layer_of(source), list(LAYERS)
    if target is None:
        allowed = source == ui_file or (own == "engine/view" and not is_public(source))
        if PLATFORM.match(name) and not allowed:
            return "is for the view's private files and the editor's one C++ file"
        return None
    other = layer_of(target)
    if other is None or order.index(other) > order.index(own):
        return f"is above {own}, and includes point down: {', '.join(reversed(order))}"
    if not is_public(target) and (is_public(source) or other not in [own, *LAYERS[own]]):
        return f"is private to {other}; use a header from its include/"
    return None


def objections(root):
    paths = {path.relative_to(root) for layer in LAYERS for path in (root / layer).rglob("*")}
    code = sorted(path for path in paths if path.suffix in (".c", ".h", ".cpp"))
    ui_file = next((p for p in code if p.suffix == ".cpp" and layer_of(p) == "editor"), None)
    for source in code:
        for number, line in enumerate((root / source).read_text().splitlines(), 1):
            if match := INCLUDE.match(line):
                name = match[1]
                if why := objection(source, name, resolve(root, source, name), ui_file):
                    yield f"{source}:{number}: error: {name} {why}"


def main():
    found = list(objections(Path(__file__).resolve().parent.parent))
    for line in found:
        print(line)
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
