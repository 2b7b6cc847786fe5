"""Data flows one way, and each library stays where it belongs. Imports inside functions count too."""

import ast
import subprocess
import sys
import tomllib
from collections import defaultdict
from graphlib import TopologicalSorter
from importlib.metadata import packages_distributions
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).resolve().parents[1]
LAYERS = [
    "advice errors words files source transitions codes parameters",
    "environments logs presets",
    "prediction ambiguity audit",
    "search estimators",
    "result apply verdict saved explain scores grounds summary",
    "study stability trial api",
    "theory policy experiments learn __init__",
    "figures",
    "ui",
    "pages app commands cli __main__",
]
"""The parts of NADA. Each may import from its own line and from those above it."""
DEPTH = {part: depth for depth, layer in enumerate(LAYERS) for part in layer.split()}


def part(*names):
    """The part that holds the module of this dotted name."""
    if names[0] != "nada":
        return names[0]
    inner = names[1] if len(names) > 1 else "__init__"
    return inner if (ROOT / "nada" / inner).is_dir() or (ROOT / f"nada/{inner}.py").is_file() else "__init__"


def imports():
    """Each file with its part, and the dotted name of each thing that it imports."""
    for path in (ROOT / "app.py", *ROOT.glob("pages/*.py"), *ROOT.glob("nada/**/*.py")):
        file = path.relative_to(ROOT)
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Import | ast.ImportFrom):
                assert not getattr(node, "level", 0), f"{file} has a relative import."
                for alias in node.names:
                    name = f"{node.module}.{alias.name}" if isinstance(node, ast.ImportFrom) else alias.name
                    yield file.as_posix(), part(*file.with_suffix("").parts), name.split(".")


IMPORTS = list(imports())
INNER = [(file, own, part(*name)) for file, own, name in IMPORTS if name[0] == "nada" and part(*name) != own]


def test_every_part_has_a_layer():
    assert {own for _, own, _ in IMPORTS} | {other for *_, other in INNER} == set(DEPTH), "Update LAYERS."


def test_nothing_imports_against_the_flow():
    assert {f"{file} imports {other}" for file, own, other in INNER if DEPTH[other] > DEPTH[own]} == set()


def test_no_parts_import_each_other():
    graph = defaultdict(set)
    for _, own, other in INNER:
        graph[own].add(other)
    assert next(TopologicalSorter(graph).static_order()) not in graph


READER = [
    "limits names vectors frame options",
    "formats",
    "table cells recording sources",
    "roles clues successors assignment",
    "episodes timing faults",
    "samples log",
    "reading export examples __init__",
]
"""The stages of `nada/logs`, from bytes to transitions."""


def test_a_log_goes_one_way():
    stage = {module: depth for depth, line in enumerate(READER) for module in line.split()}
    inner = ((file, name[2]) for file, own, name in IMPORTS if own == "logs" and name[:2] == ["nada", "logs"])
    assert [(file, used) for file, used in inner if stage[used] > stage[Path(file.split("/")[2]).stem]] == []


def test_the_engine_never_sees_a_known_answer():
    """The true solutions are in `experiments`, below the engine, and only benchmarks draw planted systems."""
    assert DEPTH["experiments"] > DEPTH["api"]
    assert [file for file, _, name in IMPORTS if "planted" in name and "planted" not in file] == []


@pytest.mark.parametrize(
    ("library", "homes"),
    [("streamlit", ("app.py", "pages/", "nada/ui/")), ("plotly", ("nada/figures/",))],
)
def test_a_library_stays_in_its_layer(library, homes):
    assert {file for file, _, name in IMPORTS if name[0] == library and not file.startswith(homes)} == set()


def test_every_imported_library_is_declared():
    extras = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["optional-dependencies"]
    lines = [line for name, extra in extras.items() if name not in ("test", "lint") for line in extra]
    lines += (ROOT / "requirements.txt").read_text("utf-8").splitlines()
    declared = {Requirement(line).name for line in lines}
    owners = packages_distributions()
    libraries = {name[0] for *_, name in IMPORTS} - sys.stdlib_module_names - {"nada"}
    assert {
        name for name in libraries if declared.isdisjoint(map(canonicalize_name, owners.get(name, [name])))
    } == set()


@pytest.mark.parametrize(
    ("arguments", "spared"),
    [("--help", "numpy pandas streamlit"), ("run mountain-car --samples 500", "streamlit plotly numba sklearn")],
)
def test_a_command_loads_no_heavy_library_that_it_can_do_without(arguments, spared):
    command = [sys.executable, "-X", "importtime", "-m", "nada", *arguments.split()]
    lines = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=True).stderr.splitlines()
    loaded = {line.rpartition("|")[2].strip() for line in lines}
    assert "nada.cli" in loaded and loaded.isdisjoint(spared.split())
