"""Reading text, and writing files so that a failure leaves the old one whole."""

import io
import os
import shutil
import stat
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from symboundary.errors import SymboundaryError

PathLike = str | os.PathLike[str]


def read_text(path: PathLike, *, max_bytes: int) -> str:
    """The text of a UTF-8 file, without a byte-order mark. A longer one is refused."""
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


def refuse_overwriting(output: PathLike | None, *inputs: PathLike | None) -> None:
    """Refuse an output that is one of the inputs, under whatever name."""
    for given in inputs:
        with suppress(OSError):
            if output and given and os.path.isfile(given) and os.path.samefile(output, given):
                raise SymboundaryError(
                    f"{output}: this would overwrite the input {given}; name another file"
                )


def is_stream(path: PathLike) -> bool:
    """Whether the path names a device, a pipe or an open descriptor, and not a file."""
    try:
        return not stat.S_ISREG(os.stat(path).st_mode) or _descriptor(Path(path)) is not None
    except OSError:
        return False


def write(path: PathLike, content: str | bytes) -> None:
    """Replace a regular file in one step. Anything else, such as /dev/stdout, is written to."""
    _deliver(path, io.BytesIO(content.encode() if isinstance(content, str) else content))


@contextmanager
def writing(path: PathLike) -> Iterator[BinaryIO]:
    """A file to write piece by piece, which arrives as with `write` if the block succeeds."""
    # The draft has no name, so even a killed process leaves nothing behind.
    folder = None if is_stream(path) else os.path.dirname(os.path.realpath(path))
    with _reported(path), tempfile.TemporaryFile(dir=folder) as draft:
        yield draft
        draft.seek(0)
        _deliver(path, draft)


@contextmanager
def _reported(path: PathLike) -> Iterator[None]:
    """Turn a system error of the block into a refusal that names the path."""
    try:
        yield
    except OSError as error:
        raise SymboundaryError(f"{path}: cannot write it: {error.strerror}") from None


def _deliver(path: PathLike, content: BinaryIO) -> None:
    """Copy the content to a stream, or beside a file and then over it."""
    with _reported(path):
        if is_stream(path):
            # Opened by its name, a descriptor would start afresh, and lose what `>>` keeps.
            number = _descriptor(Path(path))
            with open(path if number is None else os.dup(number), "wb") as stream:
                shutil.copyfileobj(content, stream)
            return
        target = Path(os.path.realpath(path))
        with tempfile.TemporaryDirectory(dir=target.parent, prefix=".symboundary-") as folder:
            draft = Path(folder, target.name)
            with open(draft, "wb") as file:
                shutil.copyfileobj(content, file)
            with suppress(FileNotFoundError):  # a loop of links raises another error here
                shutil.copymode(target, draft)
            os.replace(draft, target)


def _descriptor(path: Path) -> int | None:
    """The open descriptor that a path such as /dev/stdout leads to. Its links must not loop."""
    while os.path.realpath(path.parent) != os.path.realpath("/dev/fd"):
        if not path.is_symlink():
            return None
        path = path.parent / path.readlink()
    return int(path.name)
