"""A batch's results as JUnit XML, which every CI server can show."""

import re
import shutil
from collections import Counter
from typing import IO
from xml.etree.ElementTree import Element, SubElement, tostring

from umpire.authoring.batches import Checked, Result

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def case_of(checked: Checked) -> str:
    name = f"line {checked.item.line} {checked.label}".rstrip()
    case = Element("testcase", classname=_text(checked.item.source), name=_text(name))
    if problems := checked.problems:
        tag = "error" if checked.result is Result.UNREADABLE else "failure"
        failure = SubElement(case, tag, type=problems[0].code, message=_text(problems[0].detail))
        failure.text = _text("\n".join(f"{each.pointer} {each.detail}".lstrip() for each in problems))
    return tostring(case, "unicode") + "\n"


def write_report(file: IO[str], cases: IO[str], counts: Counter[Result]) -> None:
    """The counts come first in the report but are known last, so the cases wait in a file of their own."""
    totals = f'tests="{counts.total()}" failures="{counts[Result.INVALID]}" errors="{counts[Result.UNREADABLE]}"'
    file.write(f'<?xml version="1.0" encoding="UTF-8"?>\n<testsuites {totals}>\n')
    file.write(f'<testsuite name="umpire verify" {totals}>\n')
    cases.seek(0)
    shutil.copyfileobj(cases, file)
    file.write("</testsuite>\n</testsuites>\n")


def _text(words: str) -> str:
    return _NOT_XML.sub("\ufffd", words)
