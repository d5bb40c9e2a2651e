from tools.generate import committed, derived


def test_derived_files_are_not_stale():
    fresh = dict(derived())
    stale = [path for path, text in fresh.items() if not path.exists() or path.read_text(encoding="utf-8") != text]
    assert stale == [], "run `make generate`"
    assert committed() <= fresh.keys()
