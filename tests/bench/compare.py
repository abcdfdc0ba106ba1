#!/usr/bin/env python3
"""Runs the benchmark scenes on Karmic and its peers, and prints the figures side by side."""

import argparse
import csv
import math
import os
import statistics
import subprocess
import sys
from collections import defaultdict, namedtuple
from pathlib import Path

import chart

# The thread counts that each can use, as packaged.
ENGINES = {"karmic": (1, 2), "jolt": (1, 2), "bullet": (1,), "ode": (1,)}
SCALING_FIGURES = ("joints", "us_per_joint", "step.iterated_joints", "gap_mm", "peak_mib")
GROWTH_FIGURES = ("bodies", "step.awake_bodies", "first_step_ms", "later_step_ms", "peak_mib")
TIMES = ("ms_per_step", "thread_ms", "process_ms", "slowest_ms", "slowest_thread_ms",
         "slowest_step", "first_step_ms", "later_step_ms")
KARMIC_ALONE = ("scaling", "growth")

Scene = namedtuple("Scene", "group name size is_default")
Setup = namedtuple("Setup", "engine threads")
# One more run of each speed scene, with far more threads than cores, that also counts allocations.
CROWDED = Setup("karmic", min(4 * len(os.sched_getaffinity(0)), 64))


def label(scene):
    return f"{scene.name}:{scene.size}" if scene.size else scene.name


def read_arguments():
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    parser.add_argument("scenes", nargs="*", metavar="SCENE",
                        help="a scene, SCENE:SIZE, or a group: speed, accuracy, "
                             "scaling or growth")
    parser.add_argument("--runs", type=int, default=3, help="of each scene on each engine (3)")
    parser.add_argument("--engines", default=",".join(ENGINES), help="(%(default)s)")
    parser.add_argument("--chart", type=Path, metavar="FILE",
                        help="also draw the speed scenes' times, as SVG")
    parser.add_argument("--runners", type=Path, required=True, help=argparse.SUPPRESS)
    style = parser.add_mutually_exclusive_group()
    style.add_argument("--csv", action="store_true", help="print scene,engine,threads,metric,value")
    style.add_argument("--markdown", action="store_true", help="print Markdown tables")
    arguments = parser.parse_intermixed_args()
    arguments.engines = arguments.engines.split(",")
    if arguments.runs < 1:
        parser.error("--runs must be 1 or more")
    for engine in set(arguments.engines) - set(ENGINES):
        parser.error(f"there is no engine '{engine}'; choose from {', '.join(ENGINES)}")
    scenes = list_scenes(arguments.runners)
    arguments.scenes = choose(scenes, arguments.scenes, parser.error) or scenes
    if arguments.chart and not any(scene.group == "speed" for scene in arguments.scenes):
        parser.error("--chart draws the speed scenes, so choose at least one")
    return arguments


def list_scenes(runners):
    scenes = []
    listing = subprocess.check_output([runners / "bench-karmic", "--list"], text=True)
    for line in listing.splitlines():
        group, name, *words = line.split()
        sizes = [int(word) for word in words] or [0]
        scenes += [Scene(group, name, size, size == sizes[0]) for size in sorted(sizes)]
    return scenes


def choose(scenes, words, refuse):
    chosen = []
    for word in words:
        name, _, size = word.partition(":")
        found = [s for s in scenes if word in (s.group, s.name, label(s))]
        if not found and size.isdecimal() and int(size) > 0:
            found = [s._replace(size=int(size), is_default=False)
                     for s in scenes if s.name == name and s.size and s.is_default]
        if not found:
            names = ", ".join(dict.fromkeys(s.name for s in scenes))
            refuse(f"there is no scene '{word}'; choose from {names}")
        chosen += found
    return list(dict.fromkeys(chosen))


def find_setups(runners, engines):
    setups = []
    for engine in engines:
        if (runners / f"bench-{engine}").exists():
            setups += [Setup(engine, threads) for threads in ENGINES[engine]]
        else:
            print(f"bench: {engine} is not installed, so it is skipped", file=sys.stderr)
    return setups


def run_once(runners, scene, setup):
    """The figures of one run in a process of its own, or None if it failed."""
    command = [runners / f"bench-{setup.engine}", "--threads", str(setup.threads), label(scene)]
    if setup == CROWDED:
        command.append("--allocations")
    run = subprocess.run(command, capture_output=True, text=True, check=False)
    if run.returncode != 0:
        cause = run.stderr.strip() or f"exit status {run.returncode}"
        print(f"bench: {setup.engine} failed on {label(scene)}: {cause}", file=sys.stderr)
        return None
    pairs = (word.split("=") for word in run.stdout.splitlines()[-1].split()[1:])
    return {name: float(value) for name, value in pairs}


def measure(runners, scene, setups, runs):
    """Samples by setup and metric. Engines take turns, so that they share any disturbance."""
    samples = defaultdict(lambda: defaultdict(list))
    working = [s for s in setups if scene.group not in KARMIC_ALONE or s == Setup("karmic", 1)]
    if scene.group == "speed" and Setup("karmic", 1) in setups:
        working.append(CROWDED)
    for _ in range(runs):
        for setup in list(working):
            figures = run_once(runners, scene, setup)
            if figures is None:
                working.remove(setup)
                samples[setup] = {}
                continue
            for metric, value in figures.items():
                samples[setup][metric].append(value)
    return dict(samples)


def number(value):
    if not math.isfinite(value):
        return "blew up"
    if abs(value) >= 1000:
        return f"{value:,.0f}"
    return f"{value:.3g}" if abs(value) >= 0.001 else "0" if value == 0 else "<0.001"


def median(samples, setup, metric):
    values = samples.get(setup, {}).get(metric)
    return statistics.median(values) if values else None


def figure_cell(samples, setup, metric):
    value = median(samples, setup, metric)
    if value is None:
        return "failed"
    return f"{value:.3f}" if metric == "mean_height_m" and math.isfinite(value) else number(value)


def time_cell(samples, setup):
    times = samples[setup].get("ms_per_step")
    if not times:
        return "failed"
    spread = f" ({number(min(times))}-{number(max(times))})" if len(times) > 1 else ""
    return number(statistics.median(times)) + spread


def ratio_cell(samples, one, other):
    times = [median(samples, setup, "ms_per_step") for setup in (one, other)]
    return f"{times[0] / times[1]:.2f}" if all(times) else "-"


def heading(setup):
    return f"{setup.engine}, {setup.threads}"


def tables(results, setups):
    """Yields the title, header and rows of each table."""
    compared = {s: samples for s, samples in results.items() if s.group not in KARMIC_ALONE}
    peers = [setup for setup in setups if setup.engine != "karmic"]
    single = [setup for setup in setups if setup.threads == 1]
    yield ("Milliseconds a step, by engine and threads: median (least-most)",
           ["scene", *map(heading, setups)],
           [[label(s), *(time_cell(samples, setup) for setup in setups)]
            for s, samples in compared.items()])
    yield ("Karmic's time over the peer's, on as many threads",
           ["scene", *map(heading, peers)],
           [[label(s), *(ratio_cell(samples, Setup("karmic", p.threads), p) for p in peers)]
            for s, samples in compared.items() if peers])
    for group, title in (("speed", "Sanity and memory"), ("accuracy", "Accuracy")):
        yield (f"{title}, on one thread",
               ["scene", "figure", *(setup.engine for setup in single)],
               [[label(s), metric, *(figure_cell(samples, setup, metric) for setup in single)]
                for s, samples in compared.items() if s.group == group
                for metric in shared_metrics(samples)
                if metric not in TIMES and (metric != "peak_mib" or group == "speed")])
    yield from karmic_tables(results)


def karmic_tables(results):
    ours, two = Setup("karmic", 1), Setup("karmic", 2)
    yield ("Karmic's threads, and its allocations in the last second",
           ["scene", "1 thread over 2", f"{CROWDED.threads} threads over 2", "allocations"],
           [[label(s), ratio_cell(samples, ours, two), ratio_cell(samples, CROWDED, two),
             figure_cell(samples, CROWDED, "step.late_allocations")]
            for s, samples in results.items() if CROWDED in samples])
    yield ("Karmic's time against the count of bodies",
           ["scene", *(name.removeprefix("step.") for name in GROWTH_FIGURES)],
           [[label(s), *(figure_cell(samples, ours, name) for name in GROWTH_FIGURES)]
            for s, samples in results.items() if s.group == "growth" and samples])
    yield ("Karmic's time against the size of one mechanism",
           ["scene", "ms_per_step", *(name.removeprefix("step.") for name in SCALING_FIGURES)],
           [[s.name, time_cell(samples, ours),
             *(figure_cell(samples, ours, name) for name in SCALING_FIGURES)]
            for s, samples in results.items() if s.group == "scaling" and samples])


def shared_metrics(samples):
    names = (name for figures in samples.values() for name in figures)
    return [name for name in dict.fromkeys(names) if not name.startswith("step.")]


def print_table(title, header, rows, markdown):
    print(f"{title}:\n")
    if markdown:
        for row in [header, ["---"] * len(header), *rows]:
            print("| " + " | ".join(row) + " |")
    else:
        widths = [max(map(len, column)) for column in zip(header, *rows)]
        for row in [header, *rows]:
            print("  " + "  ".join(map(str.ljust, row, widths)).rstrip())
    print()


def print_csv(results):
    writer = csv.writer(sys.stdout, lineterminator="\n")
    writer.writerow(["scene", "engine", "threads", "metric", "value"])
    for scene, samples in results.items():
        name = scene.name if scene.is_default else label(scene)
        for setup in (s for s in samples if samples[s] and s != CROWDED):
            for metric in shared_metrics(samples):
                writer.writerow([name, *setup, metric, f"{median(samples, setup, metric):g}"])


def write_chart(path, results, setups):
    """Returns whether it was written."""
    times = {scene.name: {setup: median(samples, setup, "ms_per_step")
                          for setup in setups if samples.get(setup)}
             for scene, samples in results.items() if scene.group == "speed"}
    try:
        path.write_text(chart.draw(times), encoding="utf-8")
    except OSError as error:
        print(f"bench: cannot write {path}: {error.strerror}", file=sys.stderr)
        return False
    return True


def main():
    arguments = read_arguments()
    setups = find_setups(arguments.runners, arguments.engines)
    results = {}
    for done, scene in enumerate(arguments.scenes):
        print(f"[{done + 1}/{len(arguments.scenes)}] {label(scene)}", file=sys.stderr)
        results[scene] = measure(arguments.runners, scene, setups, arguments.runs)
    if arguments.csv:
        print_csv(results)
    else:
        for title, header, rows in tables(results, setups):
            if rows:
                print_table(title, header, rows, arguments.markdown)
    failed = any(setup.engine == "karmic" and not figures
                 for samples in results.values() for setup, figures in samples.items())
    if arguments.chart and not write_chart(arguments.chart, results, setups):
        return 1
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
