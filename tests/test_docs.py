"""The README and the manual work as written.

One page's `python` blocks run in order, in one namespace and an empty folder. A block with `>>>` is a doctest.
"""

import doctest
import re
import shlex
from importlib import import_module
from pathlib import Path

import pytest

from nada import cli

ROOT = Path(__file__).resolve().parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
FENCE = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)


def blocks(page, *languages):
    """Each block of code, after as many empty lines as give an error its line number in the page."""
    text = page.read_text("utf-8")
    return [
        "\n" * text.count("\n", 0, found.start(2)) + found[2] for found in FENCE.finditer(text) if found[1] in languages
    ]


def commands(page):
    lines = "\n".join(blocks(page, "sh", "bash", "shell", "console")).replace("\\\n", " ")
    return re.findall(r"^(?:\$ )?nada (\w.*?)(?: [|>&].*)?$", lines, re.MULTILINE)


def each(pages):
    return pytest.mark.parametrize("page", list(pages), ids=lambda page: page.name)


@each(page for page in PAGES if blocks(page, "python", "pycon"))
def test_the_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {"__name__": "__main__"}
    for code in blocks(page, "python", "pycon"):
        if code.lstrip().startswith(">>>"):
            example = doctest.DocTestParser().get_doctest(code, names, page.name, str(page), 0)
            runner = doctest.DocTestRunner(verbose=False, optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE)
            assert not runner.run(example, clear_globs=False).failed
            names.update(example.globs)
        else:
            exec(compile(code, page, "exec"), names)


@each(filter(commands, PAGES))
def test_the_commands_parse(page, command, monkeypatch):
    for name in cli.COMMANDS:
        monkeypatch.setattr(import_module(f"nada.commands.{name}"), "execute", lambda options: None)
    for line in commands(page):
        if "--help" not in line:
            assert command(*shlex.split(line, comments=True)) == (0, "", ""), line


@each(PAGES)
def test_the_links_lead_somewhere(page):
    prose = re.sub(r"`[^`\n]*`", "", FENCE.sub("", page.read_text("utf-8")))
    targets = re.findall(r'(?:\]\(|src=")(?![a-z]+:|/|#)([^)"#\s]+)', prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_readme_leads_to_every_page():
    readme = PAGES[0].read_text("utf-8")
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name}" not in readme] == []


def test_ci_ends_with_the_readmes_test_command():
    assert (ROOT / ".ci/run").read_text().splitlines()[-1] in PAGES[0].read_text("utf-8")
