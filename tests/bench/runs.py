"""Asks the runners for their scenes, and runs them."""

import os
import statistics
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple, Optional

Figures = dict[str, float]


class Scene(NamedTuple):
    group: str
    name: str
    size: int
    is_default: bool


class Setup(NamedTuple):
    engine: str
    threads: int


# One more run of each speed scene, with far more threads than cores. Only it counts allocations, as
# an allocator of the host's changes how tables grow, and so the peak memory.
OVERSUBSCRIBED = Setup("karmic", min(4 * len(os.sched_getaffinity(0)), 64))

# Each metric's value in every round. A setup that failed has no metrics.
Samples = dict[Setup, dict[str, list[float]]]


def label(scene: Scene) -> str:
    return f"{scene.name}:{scene.size}" if scene.size else scene.name


def median(samples: Samples, setup: Setup, metric: str) -> Optional[float]:
    values = samples.get(setup, {}).get(metric)
    return statistics.median(values) if values else None


def list_scenes(runners: Path) -> list[Scene]:
    scenes = []
    listing = subprocess.check_output([runners / "bench-karmic", "--list"], text=True)
    for line in listing.splitlines():
        group, name, *words = line.split()
        sizes = [int(word) for word in words] or [0]
        scenes += [Scene(group, name, size, size == sizes[0]) for size in sorted(sizes)]
    return scenes


def run_once(runners: Path, scene: Scene, setup: Setup, steps: Optional[int]) -> Optional[Figures]:
    """The figures of one run in a process of its own, or None if it failed."""
    command = [runners / f"bench-{setup.engine}", "--threads", str(setup.threads), label(scene)]
    if setup == OVERSUBSCRIBED:
        command.append("--allocations")
    if steps:
        command += ["--steps", str(steps)]
    run = subprocess.run(command, capture_output=True, text=True, check=False)
    if run.returncode != 0:
        cause = run.stderr.strip() or f"exit status {run.returncode}"
        print(f"bench: {setup.engine} failed on {label(scene)}: {cause}", file=sys.stderr)
        return None
    pairs = (word.split("=") for word in run.stdout.splitlines()[-1].split()[1:])
    return {name: float(value) for name, value in pairs}
