"""The dataset's own files, laid out alike: whatever fits on a line stands on one."""

import json
from typing import Any

from tools.generate import ROOT

WIDTH = 120


def files() -> dict[str, str]:
    paths = sorted((ROOT / "data").rglob("*.json"))
    return {str(path.relative_to(ROOT)): _laid_out(json.loads(path.read_bytes()), "", 0) + "\n" for path in paths}


def _laid_out(value: Any, indent: str, taken: int) -> str:
    line = json.dumps(value, ensure_ascii=False)
    if taken + len(line) < WIDTH or not isinstance(value, dict | list):
        return line
    inner = indent + "  "
    if isinstance(value, list):
        if all(isinstance(item, int) for item in value):
            return line
        items = [inner + _laid_out(item, inner, len(inner)) for item in value]
    else:
        items = [f'{inner}"{key}": {_laid_out(item, inner, len(inner + key) + 4)}' for key, item in value.items()]
    return line[0] + "\n" + ",\n".join(items) + "\n" + indent + line[-1]
