"""The images that a Markdown file links to, written beside it."""

import hashlib
import os
import re
from contextlib import ExitStack, suppress
from itertools import count
from pathlib import Path
from urllib.parse import quote

from symboundary import files
from symboundary.figures.scene import Scene

_LONGEST_STEM = 50
_LARGEST_FILE = 50_000_000


class Attachments:
    """Names each image NOTES-figure.png, or NOTES-figure-2.png and so on where that is taken.

    The document ends with a digest of each of its images. So the next version can replace
    exactly those, and never a file that someone else has made or changed.
    """

    def __init__(self, document: files.PathLike) -> None:
        self._document = Path(document)
        self._images: dict[Path, bytes] = {}
        old = (_content(self._document) or b"").decode(errors="replace")
        self._replaceable = set(re.findall(r"<!-- figure ([0-9a-f]+) -->", old))

    def add(self, scene: Scene) -> str:
        """Keep the scene's image for `write`, and return its address, relative to the document."""
        from symboundary.figures import images  # matplotlib is slow to import

        image = images.saved(scene, "png")
        # Sphinx and LaTeX do not find a file whose name has to be escaped in a link.
        stem = re.sub(r"[^\w.-]+", "-", self._document.stem[:_LONGEST_STEM])
        names = (f"{stem}-figure{f'-{n}' if n > 1 else ''}.png" for n in count(1))
        path = next(
            p for p in map(self._document.parent.joinpath, names) if self._is_free(p, image)
        )
        self._images[path] = image
        return quote(path.name)

    def _is_free(self, path: Path, image: bytes) -> bool:
        """Whether the image may take this name: it is unused, or holds an image of our own."""
        if path in self._images or os.path.islink(path):
            return False
        if not os.path.lexists(path):
            return True
        old = _content(path)
        return old is not None and (old == image or _digest(old) in self._replaceable)

    def write(self, text: str) -> None:
        """Write the document and its images. Nothing is replaced until all are complete."""
        text += "".join(f"\n<!-- figure {_digest(image)} -->\n" for image in self._images.values())
        with ExitStack() as drafts:
            # The document arrives first: where it cannot be written, no image is left behind.
            for path, content in (*self._images.items(), (self._document, text.encode())):
                drafts.enter_context(files.writing(path)).write(content)


def _content(path: Path) -> bytes | None:
    """The bytes of a file; None if it cannot be read, or is very large."""
    with suppress(OSError):
        if path.is_file() and path.stat().st_size <= _LARGEST_FILE:
            return path.read_bytes()
    return None


def _digest(image: bytes) -> str:
    return hashlib.sha256(image).hexdigest()[:16]
