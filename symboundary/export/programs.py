"""The formats that another program makes: PDF by LaTeX, and Word by pandoc."""

import shutil
import subprocess
import tempfile
from dataclasses import replace
from pathlib import Path

from symboundary.derivation.document import Document, Figure
from symboundary.errors import SymboundaryError
from symboundary.export import latex, markdown
from symboundary.export.options import Options

_ENGINES = ("pdflatex", "lualatex", "xelatex")
_SECONDS = 300


def pdf(document: Document, options: Options) -> bytes:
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


def docx(document: Document, options: Options) -> bytes:
    try:
        import pypandoc
    except ImportError:
        raise SymboundaryError(
            "a Word file needs pandoc; in symboundary's folder, run: pip install '.[word]'"
        ) from None
    with tempfile.TemporaryDirectory() as folder:

        def illustrate(figure: Figure, labels: list[str]) -> str:
            from symboundary.export.figures import images  # matplotlib is slow to import

            content = images.image(figure.parameters, "png", figure.pair, labels=labels)
            Path(folder, "figure.png").write_bytes(content)
            return "figure.png"

        # Word's equations have no tags, so a number is part of its formula.
        source = markdown.render(document, options, illustrate, tag=r" \qquad (%d)")
        target = Path(folder, "page.docx")
        try:
            pypandoc.convert_text(
                source,
                "docx",
                format="markdown-smart-raw_tex-implicit_figures",
                outputfile=target,
                extra_args=["--fail-if-warnings", f"--resource-path={folder}"],
            )
        except (OSError, RuntimeError) as error:
            raise SymboundaryError(
                f"pandoc failed: {str(error).strip().splitlines()[0]}; install the word extra "
                "(pip install '.[word]'), and define your own commands under [macros]"
            ) from None
        return target.read_bytes()
