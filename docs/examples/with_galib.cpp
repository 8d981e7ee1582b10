// with_galib SEQUENCES.fa: GAlib evolves logits, and its population evaluator makes one call.
#include <algorithm>
#include <cstdlib>
#include <ga/GA1DArrayGenome.h>
#include <ga/GASStateGA.h>
#include <iostream>
#include <motifscan.h>
#include <vector>

using Genome = GA1DArrayGenome<double>;

constexpr int WIDTH = 12, GENES = 4 * WIDTH;
static motifscan_handle *handle;
static motifscan_error failure;
static int64_t positives;

static void must(motifscan_status status)
{
    if (status != MOTIFSCAN_OK) {
        std::cerr << failure.message << '\n';
        std::exit(1);
    }
}

static void evaluate(GAPopulation &members)
{
    std::vector<double> genes, fitness(members.size());
    for (int i = 0; i < members.size(); i++)
        for (int gene = 0; gene < GENES; gene++)
            genes.push_back(dynamic_cast<Genome &>(members.individual(i)).gene(gene));
    motifscan_population population;
    motifscan_population_init(&population, sizeof population, genes.data(), MOTIFSCAN_DOUBLE,
                              members.size(), WIDTH);
    population.scale = MOTIFSCAN_LOGITS;
    must(motifscan_fitness(handle, &population, positives, fitness.data(), &failure));
    for (int i = 0; i < members.size(); i++)
        members.individual(i).score(static_cast<float>(fitness[i]));
}

static int mutate(GAGenome &genome, float chance)
{
    auto &genes = dynamic_cast<Genome &>(genome);
    int changed = 0;
    for (int gene = 0; gene < GENES; gene++)
        if (GAFlipCoin(chance)) {
            genes.gene(gene, genes.gene(gene) + GAGaussianDouble(1));
            changed++;
        }
    return changed;
}

static void initialise(GAGenome &genome)
{
    for (int gene = 0; gene < GENES; gene++)
        dynamic_cast<Genome &>(genome).gene(gene, GAGaussianDouble(1));
}

int main(int argc, char **argv)
{
    must(motifscan_create(nullptr, &handle, &failure));
    must(motifscan_add_file(handle, argc == 2 ? argv[1] : nullptr, &failure));
    positives = motifscan_sequence_count(handle);
    must(motifscan_add_shuffles(handle, nullptr, 1, &failure));

    GARandomSeed(1);
    Genome genome(GENES);
    genome.initializer(initialise);
    genome.mutator(mutate);
    GAPopulation founders(genome, 200);
    founders.evaluator(evaluate);
    GASteadyStateGA search(founders);
    search.pReplacement(0.9F);
    search.pMutation(0.1F);
    search.nGenerations(100);
    search.evolve();
    motifscan_free(handle);

    const double *best = dynamic_cast<const Genome &>(search.statistics().bestIndividual());
    for (const double *column = best; column < best + GENES; column += 4)
        std::cout << "ACGT"[std::max_element(column, column + 4) - column];
    std::cout << '\n';
}
