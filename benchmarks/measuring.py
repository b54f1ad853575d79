"""Timing a piece of code in a new process on one core. Linux only.

Times are CPU seconds, which other work on the machine disturbs less than the clock's.
"""

import os
import statistics
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

ROUNDS = 3

_ONE_THREAD = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"], "1")
_PROGRAM = """
import re, time
{set_up}
started = time.process_time()
{work}
ended = time.process_time()
peak = int(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1]) * 1024
print(ended - started, ended, peak / 1e6)
"""


class Timing(NamedTuple):
    work_seconds: float
    process_seconds: float
    peak_megabytes: float


def data_folder():
    if "BIOGLEAN_DATA" not in os.environ:
        print("Skipped: set BIOGLEAN_DATA to the folder of public data.")
        sys.exit()
    return Path(os.environ["BIOGLEAN_DATA"])


def compare(*programs, rounds=ROUNDS):
    """Run (set-up, work) pairs in turn for some rounds, and return the median timing of each."""
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    timings = [[_run(*program) for program in programs] for _ in range(rounds)]
    return [
        Timing(*map(statistics.median, zip(*own, strict=True)))
        for own in zip(*timings, strict=True)
    ]


def print_table(*rows):
    """Print Markdown, for the docs."""
    header, *body = (" | ".join(["", *map(str, row), ""]).strip() for row in rows)
    print(header, "|---" * len(rows[0]) + "|", *body, sep="\n", flush=True)


def _run(set_up, work):
    command = [sys.executable, "-c", _PROGRAM.format(set_up=set_up, work=work)]
    output = subprocess.check_output(command, env=os.environ | _ONE_THREAD, text=True)
    return Timing(*map(float, output.splitlines()[-1].split()))
