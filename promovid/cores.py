"""How many cores this process may use."""

import math
import os
from contextlib import suppress
from pathlib import Path

CGROUP_QUOTA = Path("/sys/fs/cgroup/cpu.max")


def available() -> int:
    """`PROMOVID_THREADS` if set, else the cores that the container really has."""
    if (given := os.environ.get("PROMOVID_THREADS", "")).isdecimal():
        return max(int(given), 1)
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    cores = cores or 1
    with suppress(OSError, ValueError):  # no such file, or a quota of "max"
        quota, period = CGROUP_QUOTA.read_text().split()
        return min(cores, math.ceil(int(quota) / int(period)))
    return cores
