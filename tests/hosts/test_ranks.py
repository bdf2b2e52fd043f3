"""Training in several processes, with MPI and with torch.distributed."""

import os
import signal
import subprocess

import numpy as np
import pytest
from paths import BUILD, EXAMPLES, ROOT

import foresim

# Shared memory alone, so that no rank opens a port to another.
MPIRUN = ["mpirun", "--allow-run-as-root", "--oversubscribe", "--mca", "btl", "self,vader", "-n"]


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    path = tmp_path_factory.mktemp("mpi") / "train"
    flags = [f"-I{ROOT}/include", f"-L{BUILD}/lib", f"-Wl,-rpath,{BUILD}/lib", "-lforesim"]
    source = ROOT / "examples/hosts/mpi/train.c"
    subprocess.run(["mpicc", "-Wall", "-Wextra", "-Werror", source, *flags, "-o", path], check=True)
    return path


def train(program, ranks, model, batches):
    command = [*MPIRUN, str(ranks), program, model, str(batches)]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def test_two_ranks_match_one_process_with_twice_the_batch(program, tmp_path):
    for ranks in (1, 2):
        train(program, ranks, tmp_path / str(ranks), 5)
    first = foresim.Policy.for_env(foresim.Env.objectnav(foresim.generate_rooms(1))).state_dict()
    alone, together = (foresim.Policy.load(tmp_path / name).state_dict() for name in "12")
    assert any("imaginer" in name for name in alone)
    for name in alone.keys() - {"foresight.scale"}:
        learned = np.abs(alone[name] - first[name]).mean()
        assert np.abs(alone[name] - together[name]).mean() < 1e-3 * learned, name


def test_a_killed_job_resumes_to_the_same_bits(program, tmp_path):
    command = [*MPIRUN, "2", program, tmp_path / "killed", "100"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as job:
        assert job.stdout.readline().startswith("batch 25")
        ranks = subprocess.run(["pgrep", "-P", str(job.pid)], capture_output=True, check=True)
        for pid in ranks.stdout.split():
            os.kill(int(pid), signal.SIGKILL)
    assert not (tmp_path / "killed").exists()
    assert "batch 25" not in train(program, 2, tmp_path / "killed", 100)
    train(program, 2, tmp_path / "unbroken", 100)
    assert (tmp_path / "killed").read_bytes() == (tmp_path / "unbroken").read_bytes()


def test_torch_distributed_keeps_its_ranks_alike_and_learns(python, tmp_path, monkeypatch):
    monkeypatch.setenv("GLOO_SOCKET_IFNAME", "lo")
    launch = ["-m", "torch.distributed.run", "--standalone", "--local-addr", "127.0.0.1"]
    python(*launch, "--nproc-per-node", 2, EXAMPLES / "torch_distributed.py", 150)
    models = [tmp_path / f"agent-{rank}.safetensors" for rank in range(2)]
    assert models[0].read_bytes() == models[1].read_bytes()
    env = foresim.Env.objectnav(foresim.generate_rooms(100, "test"), 250)
    assert foresim.Policy.load(models[0]).evaluate(env) > 0.4
