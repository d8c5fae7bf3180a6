import os
import pty
import re
import signal
import subprocess
from contextlib import suppress
from importlib.metadata import version

import pytest
from cli.driver import COMMAND, EXAMPLES, PATIENCE, run, solution, write

COLOUR = re.compile(r"\x1b\[(?:\d+;)*[349]\d[;m]")


def start_on_terminal(folder, *arguments, stream="stdout", **environment):
    ours, theirs = pty.openpty()
    process = subprocess.Popen(
        [COMMAND, *arguments],
        cwd=folder,
        env={"PATH": os.environ["PATH"], "TERM": "xterm", "COLUMNS": "100"} | environment,
        start_new_session=True,
        # A test run in the background would otherwise pass on that Ctrl-C is ignored.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        **{"stdout": subprocess.PIPE, stream: theirs},
    )
    os.close(theirs)
    return process, ours


def read(terminal, until=None):
    """Without `until`, returns only once the command and all its workers have ended."""
    seen = b""
    with suppress(OSError):
        while not (until and until in seen) and (more := os.read(terminal, 65536)):
            seen += more
    if not until:
        os.close(terminal)
    return seen.decode(errors="replace")


def on_terminal(folder, *arguments, **environment):
    process, terminal = start_on_terminal(folder, *arguments, **environment)
    shown = read(terminal)
    assert process.wait(PATIENCE) == 0
    return shown


@pytest.mark.parametrize("options", [[], ["--explain"]])
def test_colour_unless_refused_and_names_stay_text(tmp_path, options):
    write(tmp_path, {"[red]:smile:\x1b]0;x\a.cpp": solution(0)})
    coloured = on_terminal(tmp_path, "check", ".", *options)
    assert COLOUR.search(coloured)
    assert r"[red]:smile:\x1b]0;x\x07.cpp" in coloured
    assert not COLOUR.search(on_terminal(tmp_path, "check", ".", *options, NO_COLOR="1"))


@pytest.fixture(scope="module")
def long_run(tmp_path_factory):
    """More than any machine finishes before the bar appears."""
    text = solution(0).replace("    cout", "    total += best * n;\n" * 150 + "    cout")
    return write(tmp_path_factory.mktemp("long"), {f"{n}.cpp": text for n in range(2000)})


@pytest.mark.parametrize("jobs", ["1", "2"])
def test_a_long_run_shows_progress_and_ctrl_c_ends_it_cleanly(long_run, jobs):
    process, terminal = start_on_terminal(long_run, "check", ".", "-j", jobs, stream="stderr")
    assert "/2000" in read(terminal, until=b"/2000")
    os.killpg(process.pid, signal.SIGINT)
    rest = read(terminal)
    assert process.communicate(timeout=PATIENCE)[0] == b""
    assert process.returncode == 130
    assert "Traceback" not in rest
    assert "\x1b[?25h" in rest  # The cursor is back.


def test_workers_do_not_outlive_a_killed_command(long_run):
    process, terminal = start_on_terminal(long_run, "check", ".", "-j2", stream="stderr")
    read(terminal, until=b"/2000")
    process.kill()
    assert process.communicate(timeout=PATIENCE)[0] == b""  # They hold this pipe too.
    os.close(terminal)


@pytest.mark.parametrize("options", [[], ["--explain"], ["--format", "json"]])
def test_a_closed_pipe_ends_it_silently(options):
    reader, writer = os.pipe()
    os.close(reader)
    command = [COMMAND, "check", EXAMPLES[0], *options]
    done = subprocess.run(command, stdout=writer, stderr=subprocess.PIPE, timeout=PATIENCE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, b"")


def test_version_and_help(tmp_path):
    assert run(tmp_path, "--version").stdout == f"skill-lsp {version('skill-lsp')}\n"
    listed = set(run(tmp_path, "--help").stdout.split())
    assert listed >= {"--stdio", "check", "profile", "report", "forecast"}


def test_completion_in_bash(tmp_path):
    script = """eval "$(skill-lsp completion bash)"
    COMP_WORDS=(skill-lsp check --format s); COMP_CWORD=3
    _skill_lsp_completion skill-lsp; echo "${COMPREPLY[@]}"
    """
    path = f"{COMMAND.parent}{os.pathsep}{os.environ['PATH']}"
    assert run(tmp_path, "-c", script, command="bash", PATH=path).stdout == "sarif\n"
