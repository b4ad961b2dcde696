"""PDF, made by the user's own LaTeX."""

import shutil
import subprocess
import tempfile
from dataclasses import replace
from pathlib import Path

from symboundary.derivation.document import Document
from symboundary.errors import SymboundaryError
from symboundary.export import latex
from symboundary.export.options import Options

_ENGINES = ("pdflatex", "lualatex", "xelatex")
_SECONDS = 300


def render(document: Document, options: Options) -> bytes:
    engine = next(filter(None, map(shutil.which, _ENGINES)), None)
    if engine is None:
        raise SymboundaryError(
            "a PDF needs LaTeX, and pdflatex was not found; install TeX Live or MiKTeX (on Debian: "
            "apt install texlive-latex-extra), or write a .tex or .html file instead"
        )
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "page.tex")
        source.write_text(latex.render(document, replace(options, fragment=False)), "utf-8")
        words = [
            engine,
            "-no-shell-escape",
            "-interaction=nonstopmode",
            "-halt-on-error",
            source.name,
        ]
        try:
            done = subprocess.run(
                words, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True, timeout=_SECONDS
            )
        except subprocess.TimeoutExpired:
            raise SymboundaryError(
                f"LaTeX did not finish in {_SECONDS} s; write a .tex file"
            ) from None
        if done.returncode:
            log = done.stdout.decode(errors="replace").splitlines()
            cause = next((line for line in log if line.startswith("!")), "it gave no reason")
            raise SymboundaryError(
                f"LaTeX failed: {cause.lstrip('! ')} Install any package that it names (on Debian: "
                "apt install texlive-latex-extra), and define your own commands under [macros]"
            )
        return source.with_suffix(".pdf").read_bytes()
