"""What keeps the source easy to find one's way in."""

import ast
from collections import Counter
from graphlib import TopologicalSorter
from pathlib import Path

import grimp
import pytest

import proeza

SOURCE = Path(proeza.__file__).parent
MODULES = [path for path in SOURCE.rglob("*.py") if path.name != "__init__.py"]


@pytest.mark.slow
def test_no_two_shared_classes_have_one_name():
    shared = (path for path in MODULES if path.relative_to(SOURCE).parts[0] != "games")
    names = Counter(
        node.name
        for path in shared
        for node in ast.parse(path.read_bytes()).body
        if isinstance(node, ast.ClassDef) and not node.name.startswith("_")
    )
    assert [name for name, count in names.items() if count > 1] == []


@pytest.mark.slow
def test_no_modules_import_each_other_in_a_circle():
    graph = grimp.build_graph("proeza", cache_dir=None, exclude_type_checking_imports=True)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    assert len(list(TopologicalSorter(imports).static_order())) > len(MODULES)
