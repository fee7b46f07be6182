"""Time a function in a process of its own, and compare two such timings."""

import contextlib
import multiprocessing
import os
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from typing import Any

import psutil


@dataclass(frozen=True)
class Measure:
    seconds: float
    peak_mb: float
    work: float = 1.0  # units done, where the two sides do different amounts
    quality: str = ""


@dataclass(frozen=True)
class Comparison:
    """`ratio` is how many times as fast `ours` is."""

    work: str
    peer: str
    ours: Measure
    theirs: Measure

    @property
    def ratio(self) -> float:
        return (self.ours.work / self.ours.seconds) / (self.theirs.work / self.theirs.seconds)


def measure(function: Callable[..., dict[str, Any] | None], *arguments: Any) -> Measure:
    """Call a module's function in a new process with an empty cache.

    It may return `seconds` (to leave its set-up out), `work` and `quality`. Otherwise the
    time is the whole process's, imports included.
    """
    with _cold_cache(), _memory_watch() as peak:
        started = time.perf_counter()
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
            result = pool.submit(function, *arguments).result() or {}
        seconds = time.perf_counter() - started
    return Measure(**{"seconds": seconds, "peak_mb": peak[0], **result})


def measure_command(*arguments: Any) -> Measure:
    """Run `python ARGUMENTS` as a whole process. Its output is the quality."""
    with _cold_cache(), _memory_watch() as peak:
        started = time.perf_counter()
        command = [sys.executable, *map(str, arguments)]
        output = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
        seconds = time.perf_counter() - started
    return Measure(seconds, peak[0], quality=output.strip())


@contextlib.contextmanager
def _cold_cache() -> Iterator[None]:
    """Downloads stay, since no side should be timed on them."""
    from absa_cli.support.cache import cache_folder

    usual = cache_folder()
    (usual / "data").mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as folder:
        os.symlink(usual.resolve() / "data", f"{folder}/data")  # noqa: PTH211
        os.environ["ABSA_CACHE"] = folder
        try:
            yield
        finally:
            os.environ["ABSA_CACHE"] = str(usual)


@contextlib.contextmanager
def _memory_watch() -> Iterator[list[float]]:
    """The peak of the resident memory of all our children together, in MB."""
    peak, done = [0.0], threading.Event()

    def watch() -> None:
        while not done.wait(0.1):
            with contextlib.suppress(psutil.Error):
                children = psutil.Process().children(recursive=True)
                peak[0] = max(peak[0], sum(each.memory_info().rss for each in children) / 1e6)

    watcher = threading.Thread(target=watch)
    watcher.start()
    try:
        yield peak
    finally:
        done.set()
        watcher.join()
