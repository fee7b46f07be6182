"""Jobs on threads, on spawned workers or on a Dask cluster, within the cores and the memory."""

from __future__ import annotations

import os
import pickle
import signal
import threading
import time
from collections.abc import Iterator, Mapping
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, wait

import joblib
import psutil
from joblib.externals.loky import ProcessPoolExecutor, process_executor
from threadpoolctl import threadpool_limits

from absa_cli.learners.base import Learner
from absa_cli.runs.fitting import Job, Outcome, run_job
from absa_cli.runs.prepared import PreparedCorpus

_THREAD_VARIABLES = (
    *("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "NUMBA_NUM_THREADS"),
    "TF_NUM_INTRAOP_THREADS",
)


def placement(learner: Learner) -> tuple[str, int]:
    """Where the learner runs, and with how many threads."""
    places = {model.runs_in for model in learner.models()}
    frameworks = "+".join(sorted(places - {"thread", "process"}))
    place = frameworks or ("process" if "process" in places else "thread")
    return place, max((model.threads() for model in learner.models()), default=1)


def run_locally(
    jobs: list[Job], data: Mapping[str, PreparedCorpus], most: int | None
) -> Iterator[Outcome]:
    """Outcomes as they finish. Each framework has its turn, in workers of its own."""
    turns: dict[tuple[str, int], list[Job]] = {}
    for job in jobs:
        turns.setdefault(placement(next(iter(job.learners.values()))), []).append(job)
    for (place, threads), turn in turns.items():
        workers = _worker_count(turn, data, threads, most)
        if place == "thread" or (place == "process" and workers == 1):
            yield from _on_threads(turn, data, workers, threads)
        else:
            yield from _on_processes(turn, data, workers, threads)


def _worker_count(
    jobs: list[Job], data: Mapping[str, PreparedCorpus], threads: int, most: int | None
) -> int:
    sizes = {key: _bytes_of(data[key]) for key in {job.data for job in jobs}}
    memory = max(
        (
            m.memory_bytes(sizes[j.data])
            for j in jobs
            for x in j.learners.values()
            for m in x.models()
        ),
        default=1,
    )
    by_memory = int(0.8 * psutil.virtual_memory().available) // memory
    return max(1, min(most or len(jobs), len(jobs), joblib.cpu_count() // threads, by_memory))


def _bytes_of(part: PreparedCorpus) -> int:
    """What a worker would be sent. The arrays are counted where they lie, and not copied."""
    buffers: list[pickle.PickleBuffer] = []
    rest = pickle.dumps(part, protocol=5, buffer_callback=buffers.append)
    return len(rest) + sum(buffer.raw().nbytes for buffer in buffers)


def _on_threads(
    jobs: list[Job], data: Mapping[str, PreparedCorpus], workers: int, threads: int
) -> Iterator[Outcome]:
    parallel = joblib.Parallel(workers, backend="threading", return_as="generator_unordered")
    with threadpool_limits(threads):
        for outcomes in parallel(joblib.delayed(run_job)(job, data[job.data]) for job in jobs):
            yield from outcomes


def _on_processes(
    jobs: list[Job], data: Mapping[str, PreparedCorpus], workers: int, threads: int
) -> Iterator[Outcome]:
    # joblib.Parallel would run a single worker in this process, where TensorFlow must not start.
    environment = dict.fromkeys(_THREAD_VARIABLES, str(threads)) | {"TF_NUM_INTEROP_THREADS": "1"}
    pool = ProcessPoolExecutor(
        workers, initializer=_start_worker, initargs=(os.getpid(),), env=environment
    )
    waiting = list(reversed(jobs))
    running: dict[Future[list[Outcome]], Job] = {}
    try:
        while waiting or running:
            while waiting and len(running) < workers:
                running[pool.submit(run_job, waiting[-1], data[waiting[-1].data])] = waiting[-1]
                waiting.pop()
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                yield from future.result()
                del running[future]
        return
    except BrokenExecutor:
        pass
    finally:
        pool.shutdown(kill_workers=True)
    yield from _after_a_crash([*running.values(), *reversed(waiting)], data, workers, threads)


def _after_a_crash(
    jobs: list[Job], data: Mapping[str, PreparedCorpus], workers: int, threads: int
) -> Iterator[Outcome]:
    """Go on with one worker, which halves the memory and shows whose fit is to blame."""
    if workers == 1:
        guilty = jobs[0]
        for variant in (v for fit in guilty.learners for v in guilty.fold.variants(fit).values()):
            yield Outcome(variant, guilty.fold, error="its worker died, perhaps out of memory")
        jobs = [job for job in jobs if job.learners.keys() != guilty.learners.keys()]
    if jobs:
        yield from _on_processes(jobs, data, 1, threads)


def _start_worker(parent: int) -> None:
    """Leave Ctrl-C to the parent, and never outlive it."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    os.dup2(2, 1)  # stdout is for results
    # A framework keeps memory between fits, which loky would take for a leak.
    process_executor._MAX_MEMORY_LEAK_SIZE = 2_000_000_000

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
