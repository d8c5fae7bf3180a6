import json
import os
import signal
import socket
import subprocess
import sys

import pytest
import torch
from corpus.made_up import skill_train, write_class
from safetensors.torch import load_file

from skill_train.errors import InputError
from skill_train.model import loop

# Ten steps. Two processes cannot share a batch of five evenly.
SETTINGS = ["--only", "rgcn", "--width", "8", "--batch", "5", "--epochs", "1.3"]

KILLED_AT_STEP_SIX = """
import os, signal, sys
from skill_train.cli import main
from skill_train.model import loop

def track(steps, *_, **__):
    yield from steps[:6]
    os.kill(os.getpid(), signal.SIGKILL)

loop._STEPS_BETWEEN_CHECKPOINTS, loop.track = 4, track
main(sys.argv[1:])
"""


@pytest.fixture(scope="module")
def arguments(tmp_path_factory):
    folder = tmp_path_factory.mktemp("corpus")
    skill_train("corpus", *write_class(folder), "--whole-file", "-o", folder / "corpus")
    return ["paper", "--corpus", str(folder / "corpus"), *SETTINGS, "--work"]


@pytest.fixture(scope="module")
def unbroken(arguments, tmp_path_factory):
    work = tmp_path_factory.mktemp("unbroken")
    skill_train(*arguments, work)
    return work


@pytest.fixture(scope="module", autouse=True)
def one_cpu_thread():
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("OMP_NUM_THREADS", "1")
        patch.setenv("CUDA_VISIBLE_DEVICES", "")
        patch.setattr(torch.cuda, "is_available", lambda: False)
        yield
    torch.set_num_threads(threads)


def state(work):
    """Weights, their average, and the optimiser's moments."""
    (checkpoint,) = work.glob("checkpoints/*.safetensors")
    return load_file(checkpoint)


def tables(work):
    return json.loads((work / "paper-tables.json").read_text())


def test_two_torchrun_processes_give_the_weights_of_one(arguments, unbroken, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    torchrun = [sys.executable, "-m", "torch.distributed.run", "--nproc-per-node=2"]
    loopback = ["--master-addr=127.0.0.1", "--local-addr=127.0.0.1", f"--master-port={port}"]
    result = subprocess.run(
        [*torchrun, *loopback, "-m", "skill_train.cli", *arguments, tmp_path],
        env=os.environ | {"GLOO_SOCKET_IFNAME": "lo0" if sys.platform == "darwin" else "lo"},
        capture_output=True,
        text=True,
        timeout=600,
    )
    assert result.returncode == 0, result.stderr
    assert result.stdout.count("Wrote") == 1
    torch.testing.assert_close(state(tmp_path), state(unbroken), rtol=0, atol=1e-4)


def test_a_killed_run_resumes_and_ends_as_an_unbroken_one(
    arguments, unbroken, tmp_path, monkeypatch
):
    command = [sys.executable, "-c", KILLED_AT_STEP_SIX, *arguments, tmp_path]
    killed = subprocess.run(command, capture_output=True, timeout=600)
    assert killed.returncode == -signal.SIGKILL, killed.stderr

    resumed = []
    monkeypatch.setattr(loop, "track", lambda steps, *_, **__: resumed.append(steps) or steps)
    skill_train(*arguments, tmp_path)
    assert resumed == [range(4, 10)]
    torch.testing.assert_close(state(tmp_path), state(unbroken), rtol=0, atol=0)
    assert tables(tmp_path) == tables(unbroken)


def test_torchrun_needs_a_built_corpus(tmp_path, monkeypatch):
    monkeypatch.setenv("WORLD_SIZE", "2")
    output = skill_train("paper", *write_class(tmp_path), "--work", tmp_path, status=2)
    assert "--corpus" in output


def test_a_checkpoint_of_another_run_or_a_damaged_one_is_refused(tmp_path):
    network, checkpoint = torch.nn.Linear(1, 1), tmp_path / "run.safetensors"

    def fit(identity):
        schedule = loop.Schedule(steps=1)
        loop.fit(network, lambda net, *_: net(torch.ones(1)).sum(), schedule, checkpoint, identity)

    fit("one")
    with pytest.raises(InputError, match="other data or settings"):
        fit("another")
    checkpoint.write_bytes(checkpoint.read_bytes()[:-4])
    with pytest.raises(InputError, match="is not a checkpoint"):
        fit("one")
