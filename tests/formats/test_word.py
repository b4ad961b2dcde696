import sys
import zipfile
from xml.etree import ElementTree

import pytest

import symboundary as sb
from tests.formats.specimen import NAMES, specimen
from tests.support import ASSUMPTIONS, AWKWARD_NAMES, NOTATIONS, awkward_model, run

MATH = "{http://schemas.openxmlformats.org/officeDocument/2006/math}"


def saved(derivation, path, **style):
    derivation.save(path, **style)
    with zipfile.ZipFile(path) as archive:
        return ElementTree.fromstring(archive.read("word/document.xml")), archive.namelist()


@pytest.mark.parametrize(("assumption", "notation"), list(zip(ASSUMPTIONS, NOTATIONS, strict=True)))
def test_equations_are_native_and_struck_out(assumption, notation, tmp_path):
    root, _ = saved(sb.derive(assumption), tmp_path / "notes.docx", notation=notation, number="e")
    assert len(root.findall(f".//{MATH}oMathPara")) >= 6
    assert root.findall(f".//{MATH}strikeH")
    assert not {"\\", "&"} & set("".join(root.itertext()))


def test_names_stay_text_and_the_figure_is_included(tmp_path):
    root, members = saved(sb.derive(awkward_model()), tmp_path / "notes.docx")
    assert all(name in "".join(root.itertext()) for name in AWKWARD_NAMES)
    assert [member for member in members if member.endswith(".png")]


def test_every_kind_of_block_is_native(tmp_path):
    root, members = saved(specimen(), tmp_path / "notes.docx")
    assert all(name in "".join(root.itertext()) for name in NAMES)
    assert root.findall(".//{*}tbl") and root.findall(f".//{MATH}nary")
    assert [member for member in members if member.endswith(".png")]


def test_a_missing_pandoc_is_named(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "pypandoc", None)
    result = run("derive", "--assume", "lda", "-o", tmp_path / "notes.docx")
    assert (result.exit_code, "[word]" in result.stderr) == (2, True)
