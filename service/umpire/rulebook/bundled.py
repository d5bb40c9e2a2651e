"""Where the shipped data and schemas are: inside a wheel, or at the root of a checkout."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent.parent
_ROOT = _PACKAGE / "_bundled" if (_PACKAGE / "_bundled").is_dir() else _PACKAGE.parent.parent

DATA = _ROOT / "data"
SCHEMAS = _ROOT / "schema"
