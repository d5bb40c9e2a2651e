"""Write every derived file. Each module of `tools/derived` has `files()`, which gives their texts by path."""

import importlib
import json
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
WHOLLY_DERIVED = ("schema", "openapi")


def json_text(document: object) -> str:
    return json.dumps(document, indent=2, ensure_ascii=False) + "\n"


def derived() -> Iterator[tuple[Path, str]]:
    # The others load the data, which is checked against the schemas that come first.
    names = sorted(path.stem for path in (ROOT / "tools/derived").glob("*.py"))
    for name in sorted(names, key=lambda name: name != "file_schemas"):
        for path, text in importlib.import_module(f"tools.derived.{name}").files().items():
            yield ROOT / path, text


def committed() -> set[Path]:
    return {path for folder in WHOLLY_DERIVED for path in (ROOT / folder).rglob("*") if path.is_file()}


if __name__ == "__main__":
    left_over = committed()
    for path, text in derived():
        path.parent.mkdir(exist_ok=True)
        path.write_text(text, encoding="utf-8", newline="\n")
        left_over.discard(path)
    for path in left_over:
        path.unlink()
