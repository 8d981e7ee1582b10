"""with_deap.py SEQUENCES.fa: DEAP evolves logits, and its `map` scores a generation in one call."""

import random
import sys
from collections.abc import Callable, Iterable

import numpy as np
from deap import algorithms, base, creator, tools

import pymotifscan

WIDTH = 12

handle = pymotifscan.Handle(sys.argv[1])
handle.add_shuffles()


def evaluate(individuals: list[list[float]]) -> list[tuple[float]]:
    return [(value,) for value in handle.fitness(individuals, logits=True)]


def all_at_once(
    function: Callable[[list[list[float]]], object], individuals: Iterable[list[float]]
) -> object:
    return function(list(individuals))


creator.create("Fitness", base.Fitness, weights=(1.0,))
creator.create("Individual", list, fitness=creator.Fitness)
toolbox = base.Toolbox()
toolbox.register("evaluate", evaluate)
toolbox.register("map", all_at_once)
toolbox.register("clone", creator.Individual)  # much quicker than DEAP's deep copy
toolbox.register("mate", tools.cxTwoPoint)
toolbox.register("mutate", tools.mutGaussian, mu=0, sigma=1, indpb=0.1)
toolbox.register("select", tools.selTournament, tournsize=3)

random.seed(1)
population = [creator.Individual(random.gauss(0, 1) for _ in range(4 * WIDTH)) for _ in range(200)]
fame = tools.HallOfFame(1)
algorithms.eaSimple(population, toolbox, cxpb=0.6, mutpb=0.8, ngen=80, halloffame=fame, verbose=False)
print(pymotifscan.Motif(np.exp(fame[0]).reshape(WIDTH, 4)).consensus)
