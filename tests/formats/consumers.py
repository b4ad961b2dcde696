"""Programs that read our documents, beyond those of `tests.support`."""

import subprocess

from tests.support import program


def xelatex(source, folder):
    """Compile a document into folder/page.pdf."""
    (folder / "page.tex").write_text(source, encoding="utf-8")
    words = [program("xelatex"), "-interaction=nonstopmode", "-halt-on-error", "page.tex"]
    done = subprocess.run(words, cwd=folder, capture_output=True, text=True, errors="replace")
    assert done.returncode == 0, done.stdout[-2000:]
