"""Reading text, and writing files so that a failure leaves the old one whole."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from symboundary.errors import SymboundaryError

PathLike = str | os.PathLike[str]


def read_text(path: PathLike, *, max_bytes: int) -> str:
    try:
        with open(path, encoding="utf-8-sig") as file:
            text = file.read(max_bytes + 1)
        if len(text) > max_bytes:
            raise SymboundaryError(f"{path}: the file is over the limit of {max_bytes:,} bytes")
        return text
    except OSError as error:
        raise SymboundaryError(f"{path}: cannot read it: {error.strerror}") from None
    except UnicodeDecodeError:
        raise SymboundaryError(f"{path}: this is not UTF-8 text; save it as UTF-8") from None


@contextmanager
def replacing(path: PathLike) -> Iterator[Path]:
    """A draft path to write to. It takes the place of `path` only if the block succeeds."""
    target = Path(path).resolve()
    try:
        if target.exists() and not target.is_file():
            raise SymboundaryError(f"{path}: cannot write it: it is not a regular file")
        with tempfile.TemporaryDirectory(dir=target.parent, prefix=".symboundary-") as folder:
            draft = Path(folder, target.name)
            yield draft
            if target.exists():
                shutil.copymode(target, draft)
            os.replace(draft, target)
    except OSError as error:
        raise SymboundaryError(f"{path}: cannot write it: {error.strerror}") from None


def write(path: PathLike, content: str | bytes) -> None:
    with replacing(path) as draft:
        draft.write_bytes(content.encode() if isinstance(content, str) else content)
