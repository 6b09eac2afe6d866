"""Stopped runs, workers and Ray."""

import json
import os
import signal
import subprocess
import sys
import time
from contextlib import closing

import psutil
import pytest
import spacy
from test_reports import KIDNEY

from bioie_spacy.formats.record import Record
from bioie_spacy.jobs import journal
from bioie_spacy.jobs.settings import Settings
from bioie_spacy.jobs.workers import Worker

COMMAND = [sys.executable, "-c", "from bioie_spacy.cli.main import app; app()", "extract"]
TEXTS = ["Aspirin inhibits COX-1.", KIDNEY, "Isoniazid caused hepatitis in four patients."]
COUNT = 300


@pytest.fixture
def expected(bioie, tmp_path):
    """The output of an unbroken run over ids that repeat, and one bad line."""
    lines = [json.dumps({"id": i % 7, "text": f"{TEXTS[i % 3]} Case {i}."}) for i in range(COUNT)]
    (tmp_path / "in.jsonl").write_text("\n".join([*lines[:5], "{", *lines[5:]]))
    return bioie("in.jsonl").stdout_bytes


def start(*options):
    return subprocess.Popen([*COMMAND, "in.jsonl", *options], stderr=subprocess.DEVNULL)


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def fail_at(monkeypatch, call, error):
    """Stop when the note is written: after a batch's results, before they count."""
    write_note, calls = journal.write_note, []

    def failing(*arguments):
        calls.append(None)
        if len(calls) == call:
            raise error
        write_note(*arguments)

    monkeypatch.setattr(journal, "write_note", failing)


@pytest.mark.parametrize(
    ("call", "error", "status"),
    [
        (1, KeyboardInterrupt(), 130),
        (4, OSError(28, "No space left on device"), 3),
        (13, KeyboardInterrupt(), 130),
    ],
)
@pytest.mark.parametrize("name", ["out.jsonl", "out.bioc.json"])
def test_a_stopped_run_resumes(bioie, expected, monkeypatch, tmp_path, name, call, error, status):
    fail_at(monkeypatch, call, error)
    assert bioie("in.jsonl", "-o", name).exit_code == status
    for _ in range(2):
        run = bioie("in.jsonl", "-o", name, "--resume")
        assert run.exit_code == 1 and f"{COUNT} documents done, 1 failed" in run.stderr
        written = (tmp_path / name).read_bytes()
        assert written == expected or len(json.loads(written)["documents"]) == COUNT


def test_resume_refuses_another_input_or_model(bioie, expected, monkeypatch, tmp_path):
    fail_at(monkeypatch, 4, KeyboardInterrupt())
    bioie("in.jsonl", "-o", "out.jsonl")
    before = (tmp_path / "out.jsonl").read_bytes()
    assert (
        "another model"
        in bioie("in.jsonl", "-o", "out.jsonl", "--resume", "--threshold", "0.9").stderr
    )
    source = tmp_path / "in.jsonl"
    source.write_text(source.read_text().replace("Case 2.", "Case 3."))
    assert "another input" in bioie("in.jsonl", "-o", "out.jsonl", "--resume").stderr
    assert (tmp_path / "out.jsonl").read_bytes() == before


def test_a_killed_worker_and_then_a_killed_run_lose_nothing(bioie, expected, tmp_path):
    output = tmp_path / "out.jsonl"
    run = start("-o", output, "--workers", "2")
    wait_for(lambda: output.exists() and output.stat().st_size)
    psutil.Process(run.pid).children()[-1].kill()
    wait_for(lambda: output.stat().st_size > 0.7 * len(expected))
    workers = psutil.Process(run.pid).children()
    run.send_signal(signal.SIGKILL)
    run.wait()
    wait_for(lambda: all(not w.is_running() or w.status() == psutil.STATUS_ZOMBIE for w in workers))
    assert bioie("in.jsonl", "-o", output, "--resume").exit_code == 1
    assert output.read_bytes() == expected


def test_a_worker_that_dies_in_the_middle_of_its_answer_is_replaced():
    records = [Record(id=i, text="Aspirin.", meta={"bulk": f"{i}" * 10**6}) for i in range(4)]
    with closing(Worker(Settings())) as worker:
        worker.pipe.send(records)
        assert worker.pipe.poll(120)  # The pipe holds only the start of the answer.
        worker.process.kill()
        with pytest.raises(OSError, match="end of file during message"):
            worker.pipe.recv()
        assert [record.meta for record in worker(records)] == [record.meta for record in records]


def test_a_document_that_kills_its_worker_fails_alone(monkeypatch):
    good, deadly = Record(id=1, text="Aspirin."), Record(id=2, text="Too much.")
    monkeypatch.setattr(Worker, "start", lambda self: None)
    monkeypatch.setattr(Worker, "ask", lambda self, batch: None if deadly in batch else batch)
    first, second, third = Worker(Settings())([good, deadly, good])
    assert first == third == good and "id 2" in str(second) and "died" in str(second)


def test_workers_name_a_pipeline_that_does_not_load(bioie):
    run = bioie("-", "--workers", "2", "--model", "nowhere", input="a")
    assert run.exit_code == 2 and "--model" in run.stderr


def test_a_missing_gpu_is_named(bioie):
    if spacy.prefer_gpu():
        pytest.skip("there is a GPU")
    assert "en_bioie[gpu]" in bioie("-", "--gpu-id", "0", input="a").stderr


@pytest.fixture
def cluster(monkeypatch):
    """A cluster on this machine alone."""
    monkeypatch.setenv("RAY_USAGE_STATS_ENABLED", "0")
    monkeypatch.setenv("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")
    ray = pytest.importorskip("ray")
    with ray.init(
        "local", num_cpus=2, include_dashboard=False, _node_ip_address="127.0.0.1"
    ) as context:
        yield context.address_info["address"]


def test_ray_gives_the_same_records_though_an_actor_is_killed(expected, cluster, tmp_path):
    def actors():
        descendants = psutil.Process(os.getpid()).children(recursive=True)
        return [
            p for p in descendants if p.status() != "zombie" and ".submit" in " ".join(p.cmdline())
        ]

    run = start("-o", "parts", "--ray", cluster)
    wait_for(actors)
    actors()[0].kill()
    assert run.wait(300) == 1
    parts = sorted((tmp_path / "parts").glob("part-*.jsonl"))
    assert len(parts) > 1 and b"".join(part.read_bytes() for part in parts) == expected
