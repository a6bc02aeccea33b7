"""The manual's Python examples run as they stand, and its links lead somewhere."""

import re

import pytest
from root_package import ROOT

PAGES = {path.name: path for path in [*ROOT.glob("README.md"), *sorted(ROOT.glob("docs/*.md"))]}
EXAMPLE = re.compile(r"^```python\n(.*?)^```", re.MULTILINE | re.DOTALL)
LINK = re.compile(r"\]\((?!\w+:)([^)#\s]+)")


def text_of(page):
    return PAGES[page].read_text(encoding="utf-8")


@pytest.mark.every_version
@pytest.mark.parametrize("page", [page for page in PAGES if EXAMPLE.search(text_of(page))])
def test_examples_run(page, scene, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text, namespace = text_of(page), {"__name__": "__main__"}
    for example in EXAMPLE.finditer(text):
        # Padded, so that a traceback gives the page's own line numbers.
        code = "\n" * text.count("\n", 0, example.start(1)) + example[1]
        exec(compile(code, PAGES[page], "exec"), namespace)


@pytest.mark.parametrize("page", PAGES)
def test_links_and_pictures_exist(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", text_of(page), flags=re.DOTALL)
    assert not [link for link in LINK.findall(prose) if not (PAGES[page].parent / link).exists()]
