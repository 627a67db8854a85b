import os
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil
import pytest

from epigraph.sandbox.limits import MEGABYTE, Limits, NoSandbox
from epigraph.sandbox.macos import seatbelt_command
from epigraph.sandbox.running import run, run_python


def is_gone(pid):
    for _ in range(100):
        try:
            if psutil.Process(pid).status() == psutil.STATUS_ZOMBIE:
                return True
        except psutil.NoSuchProcess:
            return True
        time.sleep(0.02)
    return False


def test_code_uses_its_folder_and_installed_packages():
    source = "import numpy; open('b', 'w').write('x'); print(numpy.int8(open('a').read()) + 1)"
    outcome = run_python(source, Limits(seconds=60), files={"a": "41"})

    assert (outcome.ok, outcome.stdout, outcome.fault) == (True, "42\n", None)


@pytest.mark.parametrize(
    "attempt",
    [
        "print(open(path).read())",
        "open(path, 'w').write('changed')",
        "os.remove(path)",
        "os.chmod(path, 0)",
        "os.utime(path, (0, 0))",
        "os.truncate(path, 0)",
        "print(os.listdir(os.path.dirname(path)))",
        "os.symlink(path, 'link'); print(open('link').read())",
    ],
)
def test_a_file_outside_is_out_of_reach(attempt, tmp_path):
    (outside := tmp_path / "private").write_text("private")
    before = outside.stat()

    outcome = run_python(f"import os; path = {str(outside)!r}; {attempt}")

    assert "PermissionError" in outcome.fault and not outcome.stdout
    assert outside.stat() == before


def test_a_named_path_can_be_read_but_not_written(tmp_path):
    (given := tmp_path / "given").write_text("words")
    (folder := tmp_path / "own").mkdir()

    assert run(["cat", str(given)], folder, readable=[given]).stdout == "words"
    assert not run(["rm", str(given)], folder, readable=[given]).ok


@pytest.mark.parametrize("kind", ["tcp", "udp", "unix"])
def test_no_connection_is_made(kind, tmp_path):
    family = socket.AF_UNIX if kind == "unix" else socket.AF_INET
    style = socket.SOCK_DGRAM if kind == "udp" else socket.SOCK_STREAM
    with socket.socket(family, style) as server:
        server.bind(str(tmp_path / "s") if kind == "unix" else ("127.0.0.1", 0))
        if kind != "udp":
            server.listen()
        server.setblocking(False)
        opened = f"import socket; s = socket.socket({int(family)}, {int(style)})"

        outcome = run_python(f"{opened}; s.connect({server.getsockname()!r}); s.send(b'x')")

        assert outcome.exit_code == 1
        with pytest.raises(BlockingIOError):
            server.recv(1) if kind == "udp" else server.accept()


def test_the_environment_is_not_inherited(monkeypatch):
    for name in ("SOME_KEY", "USER", "PATH"):
        monkeypatch.setenv(name, "inherited")

    outcome = run_python("import os; print(dict(os.environ))")

    assert outcome.ok and "inherited" not in outcome.stdout


def test_our_open_files_and_other_processes_are_out_of_reach(tmp_path):
    with (tmp_path / "open").open("w") as file, subprocess.Popen(["sleep", "30"]) as other:
        os.set_inheritable(file.fileno(), True)
        writing = run_python(f"import os; os.write({file.fileno()}, b'x')")
        killing = run_python(f"import os; os.kill({other.pid}, 9)")
        survived = other.poll() is None
        other.kill()

    assert (
        "Bad file descriptor" in writing.fault and "PermissionError" in killing.fault and survived
    )


def test_code_ends_with_the_process_that_ran_it(tmp_path):
    running = "from epigraph.sandbox.running import *; run(['sh', '-c', sys.argv[1]], Path())"
    line = "sleep 30 & echo $$ $! > pids.tmp; sleep 0.3; mv pids.tmp pids; wait"
    with subprocess.Popen([sys.executable, "-c", running, line], cwd=tmp_path) as owner:
        while not (tmp_path / "pids").exists() and owner.poll() is None:
            time.sleep(0.02)
        owner.kill()

    assert all(map(is_gone, map(int, (tmp_path / "pids").read_text().split())))


@pytest.mark.parametrize("apart", [False, True])
def test_a_loop_ends_on_time_with_its_sleeping_child(apart):
    child = f"subprocess.Popen(['sleep', '30'], start_new_session={apart})"
    source = f"import subprocess; print({child}.pid, flush=True)\nwhile True: pass"

    outcome = run_python(source, Limits(seconds=1.5))

    assert (outcome.ending, outcome.ok) == ("time", False) and outcome.seconds < 3
    assert is_gone(int(outcome.stdout))


def test_a_child_that_holds_the_pipes_does_not_delay_the_end():
    outcome = run_python("import subprocess; print(subprocess.Popen(['sleep', '30']).pid)")

    assert outcome.ok and outcome.seconds < 5 and is_gone(int(outcome.stdout))


@pytest.mark.parametrize(
    "hog", ["bytearray(400_000_000)", "kept = [bytes([i % 256]) * 10**6 for i in range(400)]"]
)
def test_a_memory_hog_fails(hog):
    assert run_python(hog, Limits(memory=100 * MEGABYTE)).ending == "killed"


def test_processes_output_and_files_are_limited():
    starting = "import subprocess; [subprocess.Popen(['sleep', '5']) for _ in range(12)]"
    flood = run_python("while True: print('x' * 999)", Limits(output=5000))
    writing = "with open('big', 'wb') as file: file.write(bytes(2_000_000))"

    assert run_python(starting).ok and not run_python(starting, Limits(processes=4)).ok
    assert (flood.ending, len(flood.stdout)) == ("output", 5000)
    assert "too large" in run_python(writing, Limits(file_size=MEGABYTE)).fault


def test_runs_in_parallel_keep_their_own_output():
    with ThreadPoolExecutor(4) as pool:
        outcomes = pool.map(run_python, (f"print({number})" for number in range(16)))

    assert [int(each.stdout) for each in outcomes] == list(range(16))


def test_without_a_sandbox_nothing_runs(monkeypatch, tmp_path):
    assert run(["mkdir", "first"], tmp_path).ok
    monkeypatch.setattr(sys, "platform", "freebsd14")

    with pytest.raises(NoSandbox, match="no code was run"):
        run(["mkdir", "second"], tmp_path)
    assert [each.name for each in tmp_path.iterdir()] == ["first"]


def test_a_path_never_becomes_part_of_the_macos_profile():
    command = seatbelt_command(["true"], Path('/a") (allow default'), ['/b"'])

    assert "allow default" not in command[-2] and "/b" not in command[-2]
    assert 'READ0=/b"' in command
