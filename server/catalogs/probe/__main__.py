"""Records what the frameworks installed for this interpreter have registered, as an OpLens catalog.

Each `*_section.py` beside this file records one section. It has `NAME`, `MODULE` (the package that must be installed),
and `record() -> dict`, whose result has a `version`. It imports its framework only inside `record`.
"""

import argparse
import importlib
import importlib.util
import json
import sys
from pathlib import Path

FORMAT = 1

# The catalog, its sections, one section, and that section's fields: whatever lies deeper stays on one line.
SPREAD_DEPTH = 4


def main():
    sys.dont_write_bytecode = True
    sections = find_sections()
    arguments = parse_arguments(sections)
    wanted = [section for section in sections if not arguments.only or section.NAME in arguments.only]
    installed = [section for section in wanted if importlib.util.find_spec(section.MODULE)]
    if not installed:
        modules = " or ".join(sorted({section.MODULE for section in wanted}))
        sys.exit(f"No module named {modules} is installed for this interpreter.")

    import_plugins(arguments.imports, installed)
    catalog = {"format": FORMAT, "sections": {section.NAME: section.record() for section in installed}}
    Path(arguments.out).write_bytes((to_json(catalog) + "\n").encode())


def find_sections():
    """In the order to record them: a section with a higher `ORDER` imports more, which must not show in the others."""
    names = sorted(path.stem for path in Path(__file__).parent.glob("*_section.py"))
    return sorted(map(importlib.import_module, names), key=lambda section: getattr(section, "ORDER", 0))


def parse_arguments(sections):
    parser = argparse.ArgumentParser(prog="probe", description="Record an OpLens catalog.")
    parser.add_argument("--out", required=True, metavar="FILE", help="the catalog to write")
    parser.add_argument(
        "--import", dest="imports", action="append", default=[], metavar="MODULE", help="a plug-in to import first"
    )
    parser.add_argument(
        "--only", action="append", choices=[section.NAME for section in sections], help="record only this section"
    )
    return parser.parse_args()


def import_plugins(modules, sections):
    if not modules:
        return
    # An extension module links against its framework's libraries, which only importing the framework loads.
    for section in sections:
        importlib.import_module(section.MODULE)
    # Last on the path: a plug-in may be built in place, but a source tree must not hide an installed package.
    sys.path.append(str(Path.cwd()))
    for module in modules:
        importlib.import_module(module)


def to_json(value, depth=0):
    """One op a line, so that a new recording gives a readable diff."""
    if depth < SPREAD_DEPTH and isinstance(value, dict) and value:
        lines = (f"{json.dumps(key)}:{to_json(item, depth + 1)}" for key, item in value.items())
        return "{\n" + ",\n".join(lines) + "\n}"
    if depth < SPREAD_DEPTH and isinstance(value, list) and any(isinstance(item, (dict, list)) for item in value):
        return "[\n" + ",\n".join(to_json(item, SPREAD_DEPTH) for item in value) + "\n]"
    return json.dumps(value, separators=(",", ":"), allow_nan=False)


if __name__ == "__main__":
    main()
