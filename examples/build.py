"""Rebuild the gallery: python examples/build.py [FOLDER]

Needs pdflatex, pdftoppm and the `word` extra.
"""

import contextlib
import io
import subprocess
import sys
import tempfile
from pathlib import Path

import matplotlib.pyplot as plt
import pypandoc

import symboundary as sb

EXAMPLES = Path(__file__).resolve().parent
ASSUMPTIONS = ("shared-spherical", "shared-diagonal", "shared", "spherical", "diagonal", "full")
TITLE = "Decision boundaries of Gaussian classifiers"


def command(*words: object, expect: int = 0) -> str:
    done = subprocess.run(
        [sys.executable, "-m", "symboundary", *map(str, words)],
        cwd=EXAMPLES,
        capture_output=True,
        encoding="utf-8",
    )
    if done.returncode != expect:
        sys.exit(done.stderr)
    return done.stdout


def picture(model: sb.Model, format: str) -> bytes:
    figure, axes = plt.subplots(figsize=(4.2, 3.6))
    sb.plot(model, axes)
    figure.savefig(image := io.BytesIO(), format=format, dpi=200, bbox_inches="tight")
    plt.close(figure)
    return image.getvalue()


def handout(gallery: Path) -> None:
    """Six fragments, each followed by a figure, in LaTeX, HTML and Word."""
    latex, html, markdown = [], [], []
    for number, name in enumerate(ASSUMPTIONS, 1):
        derivation, path = sb.derive(name), EXAMPLES / "assumptions" / f"{name}.toml"
        derivation.save(f"{name}.tex", fragment=True, number=name)
        command("plot", path, "--fragment", "-o", Path(f"{name}-figure.tex").resolve())
        latex.append(rf"\input{{{name}}}\begin{{center}}\input{{{name}-figure}}\end{{center}}")
        svg = picture(sb.load(path), "svg").decode()
        html += [
            derivation.render("html", fragment=True),
            f"<center>{svg[svg.index('<svg') :]}</center>",
        ]
        Path(f"{number}.png").write_bytes(picture(sb.load(path), "png"))
        markdown += [derivation.render("markdown", fragment=True), f"![]({number}.png)\n"]

    preamble = [r"\documentclass{article}", r"\usepackage{amsmath,cancel,tikz}"]
    opening = rf"\title{{{TITLE}}}\author{{}}\date{{}}\begin{{document}}\maketitle"
    Path("handout.tex").write_text("\n".join([*preamble, opening, *latex, r"\end{document}"]))
    subprocess.run(
        ["pdflatex", "-interaction=batchmode", "handout"], check=True, capture_output=True
    )
    (gallery / "handout.pdf").write_bytes(Path("handout.pdf").read_bytes())

    head = f'<!DOCTYPE html><meta charset="utf-8"><title>{TITLE}</title>'
    head += '<meta name="viewport" content="width=device-width, initial-scale=1">'
    body = '<body style="max-width:38em;margin:auto;padding:1em;font-family:serif">'
    page = "\n".join([head, body, f"<h1>{TITLE}</h1>", *html])
    (gallery / "handout.html").write_text(page, "utf-8")

    source = "\n".join([f"# {TITLE}\n", *markdown])
    pypandoc.convert_text(source, "docx", "markdown", outputfile=gallery / "handout.docx")


def preview(gallery: Path) -> None:
    """The README's picture: the top of a general derivation, and a figure beside it."""
    sb.derive("shared-spherical").save("page.pdf")
    crop = ["-r", "150", "-x", "265", "-y", "245", "-W", "750", "-H", "690"]
    subprocess.run(["pdftoppm", "-png", "-singlefile", *crop, "page.pdf", "page"], check=True)
    figure, (left, right) = plt.subplots(1, 2, figsize=(10, 4.7), width_ratios=(5, 4))
    left.imshow(plt.imread("page.png"))
    left.axis("off")
    sb.plot(sb.load(EXAMPLES / "three-classes.toml"), right)
    figure.tight_layout()
    figure.savefig(gallery / "preview.png", dpi=130)


def main(gallery: Path) -> None:
    gallery.mkdir(parents=True, exist_ok=True)
    columns = ["petal length", "petal width"]
    models = {
        name: sb.load(EXAMPLES / f"{name}.toml") for name in ("duda-hart-stork", "three-classes")
    }
    models["iris"] = sb.fit(EXAMPLES / "iris.csv", "species", assume="full", features=columns)
    for name, model in models.items():
        derivation = sb.derive(model)
        derivation.save(gallery / f"{name}.pdf")
        derivation.save(gallery / f"{name}.html")
    (gallery / "homework.txt").write_text(command("check", "homework.tex", expect=1), "utf-8")
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        handout(gallery)
        preview(gallery)


if __name__ == "__main__":
    plt.switch_backend("agg")
    main(Path(sys.argv[1] if len(sys.argv) > 1 else EXAMPLES / "gallery").resolve())
