"""The command in a process of its own, where its output cannot be written or it is interrupted."""

import os
import pty
import select
import signal
import subprocess
import sys

import pytest

from tests.support import EXAMPLES, run

COMMAND = [sys.executable, "-m", "symboundary"]
DERIVE = ["derive", "--assume", "shared", "--brief"]
# A command that never ends, in one call that Python cannot interrupt.
STUCK = """
import time
from symboundary import progress
from symboundary.cli import main
@main.main.command()
def stuck():
    for _ in progress.track([1, 2], "proving"):
        time.sleep(2.5)
        sum(range(10**14))
main._Commands.get_command = lambda *_: stuck
main.main(["stuck"])
"""


def shell(words, redirection, folder):
    line = ["bash", "-c", f'"$@" {redirection}', "-", *COMMAND, *map(str, words)]
    return subprocess.run(line, capture_output=True, text=True, cwd=folder)


@pytest.mark.parametrize(
    ("words", "redirection"),
    [
        (["check", EXAMPLES / "homework.tex"], ">/dev/full"),
        (["check", EXAMPLES / "homework.tex"], ">&-"),
        (["classify", EXAMPLES / "duda-hart-stork.toml", "--at", "1,2"], ">/dev/full"),
        (["classify", EXAMPLES / "duda-hart-stork.toml", "--at", "1,2"], ">&-"),
        (["--help"], ">/dev/full"),
        (["derive", "--help"], ">&-"),
        (DERIVE, ">&-"),
        ([*DERIVE, "--format", "text", "-o", "/dev/full"], ""),
    ],
)
def test_output_that_cannot_be_written_gives_one_message(words, redirection, tmp_path):
    done = shell(words, redirection, tmp_path)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1), done.stderr
    assert "cannot write" in done.stderr


def test_a_file_is_written_though_standard_output_is_closed(tmp_path):
    done = shell([*DERIVE, "-o", "notes.txt"], ">&-", tmp_path)
    assert (done.returncode, done.stderr) == (0, "")
    assert (tmp_path / "notes.txt").read_text() == run(*DERIVE).stdout


def test_a_closed_standard_input_gives_one_message(tmp_path):
    done = shell(["check", "-"], "<&-", tmp_path)
    assert (done.returncode, done.stderr) == (2, "Error: standard input: it is closed\n")


def test_a_pipe_without_a_reader_gives_one_message():
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([*COMMAND, *DERIVE], stdout=writer, stderr=subprocess.PIPE, text=True)
    os.close(writer)
    assert (done.returncode, done.stderr) == (2, "Error: cannot write: Broken pipe\n")


def test_a_log_is_appended_to_and_not_replaced(tmp_path):
    (tmp_path / "log.txt").write_text("earlier\n")
    done = shell([*DERIVE, "--format", "text", "-o", "/dev/stdout"], ">>log.txt", tmp_path)
    assert done.returncode == 0
    assert (tmp_path / "log.txt").read_text() == "earlier\n" + run(*DERIVE).stdout


def test_a_named_pipe_is_written_to(tmp_path):
    os.mkfifo(path := tmp_path / "notes.txt")
    reader = os.open(path, os.O_RDONLY | os.O_NONBLOCK)
    assert run(*DERIVE, "-o", path).exit_code == 0
    assert os.read(reader, 10**5).decode() == run(*DERIVE).stdout
    os.close(reader)
    assert path.is_fifo()


def test_a_link_is_kept_and_its_file_replaced(tmp_path):
    (tmp_path / "real.txt").write_text("earlier")
    (link := tmp_path / "link.txt").symlink_to("real.txt")
    run(*DERIVE, "-o", link)
    assert link.is_symlink() and (tmp_path / "real.txt").read_text() == run(*DERIVE).stdout


@pytest.mark.parametrize(
    "words",
    [
        [*DERIVE, "-o", "loop.txt"],
        ["derive", "loop.txt", "-o", "notes.tex"],
        ["boundary", EXAMPLES / "duda-hart-stork.toml", "-o", "loop.txt"],
        ["classify", EXAMPLES / "duda-hart-stork.toml", "--at", "1,2", "-o", "loop.txt"],
        ["fit", "loop.txt", "--label", "c", "--assume", "full", "-o", "model.toml"],
        ["check", "loop.txt"],
    ],
)
def test_a_loop_of_links_is_refused(words, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    os.symlink("loop.txt", "loop.txt")
    done = run(*words)
    assert done.exit_code == 2 and "symbolic links" in done.stderr


@pytest.mark.parametrize(("error", "code"), [(ZeroDivisionError, 70), (KeyboardInterrupt, 130)])
def test_a_failure_never_exits_with_the_code_of_a_verdict(error, code, monkeypatch):
    def fail(*_, **__):
        raise error

    monkeypatch.setattr("symboundary.files.read_text", fail)
    assert run("boundary", "model.toml").exit_code == code


def test_slow_work_shows_progress_on_a_terminal_and_stops_at_ctrl_c():
    screen, terminal = pty.openpty()
    process = subprocess.Popen(
        [sys.executable, "-c", STUCK],
        stderr=terminal,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    try:
        assert select.select([screen], [], [], 120)[0]
        assert b"Proving: 1 of 2" in os.read(screen, 1000)
        while select.select([screen], [], [], 1)[0]:  # it falls silent in the long call
            os.read(screen, 1000)
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == -signal.SIGINT
    finally:
        process.kill()
        os.close(screen)
        os.close(terminal)
