"""Runs Karmic on scenes at many close sizes, to show any cliff in the time that a body takes."""

import statistics
import sys
from pathlib import Path
from typing import Optional

from runs import Scene, Setup, run_once
from tables import Table, number, print_table

# A small scene is over in a few milliseconds, so a round repeats it until this much is timed.
LEAST_TIMED_MS = 100

Costs = dict[int, float]  # microseconds for a body in a step, by size


def time_round(runners: Path, scene: Scene, steps: Optional[int]) -> Optional[float]:
    costs, timed = [], 0.0
    while timed < LEAST_TIMED_MS:
        figures = run_once(runners, scene, Setup("karmic", 1), steps)
        if figures is None:
            return None
        costs.append(figures["us_per_body"])
        timed += figures["thread_ms"] * figures["steps"]
    return statistics.median(costs)


def measure(runners: Path, points: list[Scene], runs: int, steps: Optional[int]) -> Optional[Costs]:
    """Each round visits every size, so that a busy spell does not pass for a cliff."""
    rounds = []
    for _ in range(runs):
        rounds.append([time_round(runners, point, steps) for point in points])
        if None in rounds[-1]:
            return None
    return {point.size: statistics.median(costs) for point, *costs in zip(points, *rounds)}


def changes(costs: Costs) -> list[tuple[float, int, int]]:
    """Each cost over the one before, with the two sizes."""
    sizes = list(costs)
    return [(costs[high] / costs[low], low, high) for low, high in zip(sizes, sizes[1:])]


def points_table(name: str, costs: Costs) -> Table:
    ratios = ["-", *(f"{ratio:.2f}" for ratio, _, _ in changes(costs))]
    return Table(f"{name}, in processor time on one thread",
                 ["size", "us a body a step", "over the size before"],
                 [[f"{size:,}", number(costs[size]), ratio] for size, ratio in zip(costs, ratios)])


def summary_row(name: str, costs: Costs) -> list[str]:
    extremes = (pick(changes(costs)) for pick in (max, min))
    return [name, *(f"{ratio:.2f} ({low:,} to {high:,})" for ratio, low, high in extremes)]


def run(runners: Path, scenes: list[Scene], runs: int, steps: Optional[int],
        markdown: bool) -> bool:
    """Returns whether every run ended well."""
    summary, passed = [], True
    for name in dict.fromkeys(scene.name for scene in scenes):
        print(f"sweeping {name}", file=sys.stderr)
        costs = measure(runners, sorted(s for s in scenes if s.name == name), runs, steps)
        if costs is None:
            passed = False
            continue
        print_table(points_table(name, costs), markdown)
        if len(costs) > 1:
            summary.append(summary_row(name, costs))
    print_table(Table("A body's time over that at the size before",
                      ["sweep", "largest", "smallest"], summary), markdown)
    return passed
