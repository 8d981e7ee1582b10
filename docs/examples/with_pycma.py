"""with_pycma.py SEQUENCES.fa: CMA-ES on logits. It minimises, so the fitness is negated."""

import sys

import cma
import numpy as np

import pymotifscan

WIDTH = 12

handle = pymotifscan.Handle(sys.argv[1])
handle.add_shuffles()

search = cma.CMAEvolutionStrategy(np.zeros(4 * WIDTH), 1, {"popsize": 100, "seed": 1, "verbose": -9})
for _ in range(80):
    solutions = search.ask()
    search.tell(solutions, list(-handle.fitness(solutions, logits=True)))
print(pymotifscan.Motif(np.exp(search.mean).reshape(WIDTH, 4)).consensus)
