"""with_pygad.py SEQUENCES.fa: PyGAD evolves logits, with the whole population as one batch."""

import sys

import numpy as np
import pygad
from numpy.typing import NDArray

import pymotifscan

WIDTH, POPULATION = 12, 100

handle = pymotifscan.Handle(sys.argv[1])
handle.add_shuffles()


def fitness(_search: pygad.GA, solutions: NDArray[np.float64], _places: object) -> NDArray[np.float64]:
    return handle.fitness(solutions, logits=True)


search = pygad.GA(
    fitness_func=fitness,
    fitness_batch_size=POPULATION,
    sol_per_pop=POPULATION,
    num_parents_mating=15,
    num_genes=4 * WIDTH,
    num_generations=60,
    init_range_low=-2,
    init_range_high=2,
    mutation_num_genes=5,
    random_mutation_min_val=-2,
    random_mutation_max_val=2,
    crossover_type="two_points",
    random_seed=1,
)
search.run()
best, _, _ = search.best_solution()
print(pymotifscan.Motif(np.exp(best).reshape(WIDTH, 4)).consensus)
