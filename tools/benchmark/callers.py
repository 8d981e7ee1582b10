"""The Python side of bindings.py: callers.py JOB ARGUMENT..."""

import os
import random
import statistics
import sys
import time
import timeit
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

import pymotifscan

WIDTH, LENGTH, CANDIDATES, SEQUENCES = 16, 100, 256, 20000
GENERATOR = np.random.default_rng(1)

Array = NDArray[Any]


def random_codes(count: int) -> Array:
    return GENERATOR.integers(0, 4, (count, LENGTH), "u1")


def open_handle(codes: Array, device: str, threads: int) -> pymotifscan.Handle:
    return pymotifscan.Handle(
        codes[: len(codes) // 2], codes[len(codes) // 2 :], device=device, threads=threads
    )


def seconds_of(action: Callable[[], object]) -> float:
    began = time.perf_counter()
    action()
    return time.perf_counter() - began


def fitness_call(device: str, sequences: str) -> None:
    handle = open_handle(random_codes(int(sequences)), device, 1 if device == "cpu" else 0)
    call = partial(handle.fitness, GENERATOR.dirichlet(np.ones(4), (CANDIDATES, WIDTH)))
    # As time_call in native/workload.c does.
    began, calls = time.perf_counter(), 0
    while calls == 0 or time.perf_counter() - began < 0.1:
        call()
        calls += 1
    batch = 1 + int(1e-3 * calls / (time.perf_counter() - began))
    samples: list[float] = []
    began = time.perf_counter()
    while len(samples) < 5 or time.perf_counter() - began < 0.05:
        samples.append(timeit.timeit(call, number=batch) / batch)
    print(f"call\t{statistics.median(samples)}")


def steady(device: str, sequences: str) -> None:
    forms = [random_codes(20), random_codes(20)]
    handle = open_handle(forms[0], device, 0)
    genes = GENERATOR.dirichlet(np.ones(4), (4, WIDTH))
    for _ in range(10):
        began = time.perf_counter()
        for call in range(10000):
            if sequences == "new":
                handle.replace(forms[call % 2])
            handle.fitness(genes)
        print((time.perf_counter() - began) / 10000, flush=True)
        input()


# ---- The same fitness in NumPy, in the two ways that it is usually vectorised ----


def log_odds(individuals: list[list[float]]) -> Array:
    """As (candidates, strands, width, 4)."""
    logits = np.array(individuals, "f4").reshape(-1, WIDTH, 4)
    forward = logits - np.log(np.exp(logits).sum(axis=2, keepdims=True) / 4)
    return np.stack([forward, forward[:, ::-1, ::-1]], axis=1)


def aurocs(best: Array) -> Array:
    half = best.shape[1] // 2
    pairs = zip(np.sort(best[:, :half]), np.sort(best[:, half:]), strict=True)
    wins = [(np.searchsorted(c, p, "left") + np.searchsorted(c, p, "right")).sum() for p, c in pairs]
    return np.array([count / (2 * half * half) for count in wins])


def by_lookups(codes: Array, individuals: list[list[float]]) -> Array:
    """Each column is one lookup for all windows and candidates, in blocks that stay in the cache."""
    tables = np.ascontiguousarray(log_odds(individuals).reshape(-1, WIDTH, 4).transpose(1, 2, 0))
    windows, best = LENGTH - WIDTH + 1, []
    for block in np.split(codes, len(codes) // 2):
        scores = tables[0][block[:, :windows]]
        for k in range(1, WIDTH):
            scores += tables[k][block[:, k : k + windows]]
        best.append(scores.max(axis=1))
    return aurocs(np.concatenate(best).reshape(len(codes), -1, 2).max(axis=2).T)


def by_product(one_hot: Array, individuals: list[list[float]]) -> Array:
    """One-hot windows, which were laid out beforehand, times all matrices, through BLAS."""
    tables = log_odds(individuals).reshape(-1, 4 * WIDTH).T
    best = [
        (block.reshape(-1, 4 * WIDTH) @ tables).reshape(*block.shape[:2], -1).max(axis=1)
        for block in np.split(one_hot, len(one_hot) // 10)
    ]
    return aurocs(np.concatenate(best).reshape(len(one_hot), -1, 2).max(axis=2).T)


def deap(*devices: str) -> None:
    from deap import algorithms, base, creator, tools

    os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
    creator.create("Fitness", base.Fitness, weights=(1.0,))
    creator.create("Individual", list, fitness=creator.Fitness)
    toolbox = base.Toolbox()
    toolbox.register("clone", creator.Individual)
    toolbox.register("mate", tools.cxTwoPoint)
    toolbox.register("mutate", tools.mutGaussian, mu=0, sigma=1, indpb=0.1)
    random.seed(1)
    parents = [creator.Individual(random.gauss(0, 1) for _ in range(4 * WIDTH)) for _ in range(CANDIDATES)]

    def generation(fitness: Callable[[list[list[float]]], Array]) -> None:
        children = algorithms.varAnd(tools.selTournament(parents, CANDIDATES, 3), toolbox, 0.6, 1)
        for child, value in zip(children, fitness(children), strict=True):
            child.fitness.values = (value,)

    codes = random_codes(SEQUENCES)
    windows = np.lib.stride_tricks.sliding_window_view(codes, WIDTH, axis=1)
    ways: dict[str, Callable[[list[list[float]]], Array]] = {
        f"motifscan, {device}": partial(open_handle(codes, device, 1).fitness, logits=True)
        for device in devices
    }
    expected = ways["motifscan, cpu"](parents)
    for parent, value in zip(parents, expected, strict=True):
        parent.fitness.values = (value,)
    ways["NumPy, lookups"] = partial(by_lookups, codes)
    ways["NumPy, matrix product"] = partial(by_product, np.eye(4, dtype="f4")[windows])
    for name, fitness in ways.items():
        np.testing.assert_allclose(fitness(parents[:8]), expected[:8], atol=1e-3)
        repeats = 2 if name.startswith("NumPy") else 7
        print(f"{name}\t{min(seconds_of(partial(generation, fitness)) for _ in range(repeats))}")


if __name__ == "__main__":
    JOBS: dict[str, Callable[..., None]] = {"fitness-call": fitness_call, "steady": steady, "deap": deap}
    JOBS[sys.argv[1]](*sys.argv[2:])
