"""The Python package, against NumPy and the command."""

import multiprocessing
import os
import pickle
import signal
import threading
import tracemalloc
import xml.etree.ElementTree as ElementTree

import numpy as np
import pytest

import pymotifscan as ms
from helpers import JASPAR, PEAKS, call, rows, write

RANDOM = np.random.default_rng(1)
CODES = RANDOM.integers(0, 4, (10, 30))
THETA = RANDOM.dirichlet(np.ones(4), (5, 6))
B = RANDOM.uniform(0.1, 0.4, CODES.shape)
TEXTS = ["".join("ACGT"[code] for code in row) for row in CODES]


def by_hand(theta, b):
    """As (candidates, strands, sequences, positions)."""
    width = theta.shape[1]
    windows, bs = (np.lib.stride_tricks.sliding_window_view(a, width, axis=1) for a in (CODES, b))
    strands = np.stack([theta, theta[:, ::-1, ::-1]], axis=1)
    scores = np.log(strands[:, :, np.arange(width), windows] / bs + 1e-7).sum(axis=-1)
    return np.pad(scores, [(0, 0)] * 3 + [(0, width - 1)], constant_values=np.nan)


@pytest.fixture
def handle():
    with ms.Handle(CODES[:4], CODES[4:]) as made:
        yield made


def test_window_scores_follow_the_formula(handle):
    handle.set_background(B)
    expected = by_hand(THETA, B)
    np.testing.assert_allclose(handle.window_scores(THETA), expected.reshape(5, 2, -1), atol=1e-4)
    out = np.empty((60, 2, 5)).T[:, ::-1]
    assert handle.window_scores(THETA, sequences=slice(-3, -1), out=out) is out
    np.testing.assert_allclose(out, expected[:, :, -3:-1].reshape(5, 2, -1), atol=1e-4)


def test_best_windows_counts_and_fitness_agree_with_numpy(handle):
    scores = by_hand(THETA, np.full(CODES.shape, 0.25))
    sites = handle.best_windows(THETA)
    np.testing.assert_allclose(sites["score"], np.nanmax(scores, axis=(1, 3)), atol=6 / 512)
    margins = sites["score"][:, :4, None] - sites["score"][:, None, 4:]
    np.testing.assert_allclose(
        handle.fitness(THETA), ((margins > 0) + 0.5 * (margins == 0)).mean(axis=(1, 2))
    )
    expected = np.zeros((6, 4))
    for row, weight, (start, score, strand) in zip(CODES, B[:, 0], sites[2], strict=True):
        one_hot = np.eye(4)[row[start : start + 6]]
        expected += weight * (score >= 1) * (one_hot[::-1, ::-1] if strand else one_hot)
    assert 0 < expected.sum() < 6 * B[:, 0].sum()
    np.testing.assert_allclose(handle.site_counts(THETA, min_score=1, weights=B[:, 0])[2], expected)


@pytest.mark.parametrize(
    "form",
    [
        TEXTS,
        np.array(TEXTS),
        [text.lower().encode() for text in TEXTS],
        CODES.astype("i1"),
        CODES.astype(">i2"),
        np.asfortranarray(CODES),
        CODES.tolist(),
        np.eye(4, dtype=bool)[CODES],
        np.eye(4, dtype="f4")[CODES].transpose(0, 2, 1).copy().transpose(0, 2, 1),
        list(np.eye(4)[CODES]),
    ],
)
def test_every_form_of_sequences_gives_the_same_windows(handle, form):
    assert np.array_equal(ms.Handle(form).best_windows(THETA), handle.best_windows(THETA))


def test_every_form_of_genes_gives_the_same_fitness(handle):
    expected = handle.fitness(THETA)
    flat = THETA.reshape(5, -1)
    for form in (flat, flat.tolist(), list(flat), np.asfortranarray(THETA), list(THETA), ms.Prepared(THETA)):
        assert np.array_equal(handle.fitness(form), expected)
    assert np.array_equal(handle.fitness(THETA[::-1]), expected[::-1])
    assert np.array_equal(handle.fitness(np.log(flat) + 3, logits=True), expected)
    assert handle.fitness(THETA[2]) == handle.fitness(flat[2]) == expected[2]
    assert handle.fitness([THETA[0], THETA[1, :3]]).tolist() == [expected[0], handle.fitness(THETA[1, :3])[0]]
    assert handle.fitness([]).shape == handle.fitness(flat[:0]).shape == (0,)
    spoilt = THETA.copy()
    spoilt[1, 0, 0], spoilt[3, 2, 1] = np.nan, -0.1
    assert np.array_equal(handle.fitness(spoilt), expected * [1, 0, 1, 0, 1])


@pytest.mark.parametrize("dtype", ["f8", "f4", "i4", ">f8"])
def test_arrays_of_one_layout_each_get_their_own_fitness(handle, dtype):
    arrays = [RANDOM.integers(1, 9, THETA.shape).astype(dtype) for _ in range(3)]
    arrays[2].flags.writeable = False
    expected = [handle.fitness(array.tolist()).tolist() for array in arrays]
    assert [handle.fitness(array).tolist() for array in arrays] == expected and expected[0] != expected[1]
    assert (
        handle.fitness(arrays[0], logits=True).tolist()
        == handle.fitness(arrays[0].tolist(), logits=True).tolist()
    )


def test_arrays_are_not_copied(handle):
    genes = np.asfortranarray(RANDOM.random((4000, 12, 4), "f4"))
    codes = np.asfortranarray(RANDOM.integers(0, 4, (50, 20000)))
    out = np.empty((4000, 2, 300), "f4")
    tracemalloc.start()
    handle.window_scores(genes, out=out)
    handle.add(codes)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < genes.nbytes / 10


def test_another_thread_runs_during_a_call():
    """The call reads a pipe that only the other thread can fill, so it would hang if it kept the GIL."""
    os.mkfifo("pipe")
    writer = threading.Thread(target=write, args=("pipe", ">a\n" + "ACGT" * 500_000 + "\n"))
    writer.start()
    handle = ms.Handle("pipe")
    writer.join()
    assert (handle.names, handle.lengths.tolist()) == (["a"], [2_000_000])


def test_replacing_and_prepared_motifs_give_the_commands_scores():
    motifs = ms.read_motifs(JASPAR)[:3]
    handle = ms.Handle(["A"] * 3, background="0.3,0.2,0.2,0.3")
    prepared = pickle.loads(pickle.dumps(handle.prepare(motifs)))
    handle.replace(TEXTS[:2], first=1)
    write("m.meme", ms.format_motifs(motifs, "jaspar"))
    write("s.fa", f">a\n{TEXTS[0]}\n>b\n{TEXTS[1]}\n")
    table = rows("score", "m.meme", "s.fa", "--reduce", "best", "--background", "0.3,0.2,0.2,0.3")
    sites = handle.best_windows(prepared, sequences=slice(1, 3)).T.ravel()
    assert [(int(row[1]), row[4]) for row in table] == [(s["start"], f"{s['score']:.4f}") for s in sites]


def test_wrong_calls_raise_real_exceptions(handle):
    for kind, words, action in [
        (ValueError, "shape", lambda: handle.fitness(np.ones((3, 5)))),
        (ValueError, "width of 300", lambda: handle.fitness(np.ones((1, 300, 4)))),
        (ValueError, "numbers", lambda: handle.fitness(None)),
        (ValueError, "within its genes", lambda: handle.fitness(ms.Population(THETA, np.full(5, 7)))),
        (ValueError, "needs controls", lambda: ms.Handle(CODES).fitness(THETA)),
        (ValueError, "out must be", lambda: handle.window_scores(THETA, out=np.empty((5, 2, 299)))),
        (ValueError, "consecutive", lambda: handle.best_windows(THETA, sequences=slice(0, 9, 2))),
        (ValueError, "one row for each", lambda: handle.set_background(B[:, 1:])),
        (ValueError, "list of sequences", lambda: handle.replace("ACGT")),
        (ValueError, "sequence 1 at 2", lambda: handle.add(["A", "AC?"])),
        (ValueError, "out of range", lambda: ms.Handle(strands=2**32 + 1)),
        (ValueError, "unknown device", lambda: ms.Handle(device="gpu")),
        (ms.InputError, "bad.fa:2", lambda: handle.add(write("bad.fa", ">a\nAC3\n"))),
        (OSError, "absent.fa", lambda: ms.Handle("absent.fa")),
        (ms.DeviceError, "GPU", lambda: ms.Handle(device="cuda:99")),
    ]:
        with pytest.raises(kind, match=words):
            action()
    assert len(handle) == 10
    with pytest.warns(ms.MotifscanWarning, match="twin"):
        handle.add(write("twins.fa", ">twin\nA\n>twin\nC\n"))
    handle.close()
    with pytest.raises(ValueError, match="closed"):
        handle.fitness(THETA)


def test_a_pickled_handle_keeps_everything():
    handle = ms.Handle(write("a.fa", ">a\nACGTNACGTTTGA\n>b\n\n"), TEXTS, strands=1)
    handle.set_background([np.linspace(0.1, 0.9, length) for length in handle.lengths])
    twin = pickle.loads(pickle.dumps(handle))
    assert (twin.names[:3], twin.positives) == (["a", "b", None], 2)
    np.testing.assert_array_equal(twin.window_scores(THETA), handle.window_scores(THETA))
    handle.add_shuffles()
    with pytest.raises(ValueError, match="set it again"):
        pickle.loads(pickle.dumps(handle)).fitness(THETA)


INHERITED = ms.Handle(CODES[:4], CODES[4:])


def fitness_through_the_inherited_handle(genes):
    return INHERITED.fitness(genes)


@pytest.mark.filterwarnings("ignore:.*fork")
@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_workers_of_multiprocessing_can_use_a_handle(method):
    expected = INHERITED.fitness(THETA)
    with multiprocessing.get_context(method).Pool(2) as pool:
        assert np.array_equal(np.concatenate(pool.map(INHERITED.fitness, THETA)), expected)
        if method == "fork":
            assert np.array_equal(
                np.concatenate(pool.map(fitness_through_the_inherited_handle, THETA)), expected
            )


def test_ask_and_tell_climb_towards_a_target():
    evolver = ms.Evolver(50, (4, 9), start=THETA, strands=1)
    assert np.allclose(evolver.ask()[1], THETA[1], atol=0.005)
    for _ in range(60):
        evolver.tell([theta[:, 2].mean() - abs(len(theta) - 8) for theta in evolver.ask()])
    theta, fitness = evolver.best()
    assert ms.Motif(theta).consensus == "G" * 8 and fitness == theta[:, 2].mean()
    evolver.ask()
    with pytest.raises(ValueError, match="50 values"):
        evolver.tell([1, 2])


def test_discover_gives_the_commands_motif_and_can_be_stopped():
    seen = []
    (finding,) = ms.discover(PEAKS, motifs=1, on_generation=seen.append)
    assert call("discover", PEAKS, "--motifs", 1, "-o", "out").returncode == 0
    (expected,) = ms.read_motifs("out/motifs.meme")
    assert finding.motif.name == expected.name and finding.p_value < 1e-10
    np.testing.assert_allclose(finding.motif.theta, expected.theta, atol=1e-5)
    assert (seen[0].stage, seen[0].number, seen[-1].stage) == ("searching", 0, "fitting")
    assert ElementTree.fromstring(finding._repr_svg_()).tag.endswith("svg")
    with pytest.raises(ZeroDivisionError):
        ms.discover(PEAKS, on_generation=lambda _: 1 / 0)
    with pytest.raises(KeyboardInterrupt):
        ms.discover(PEAKS, generations=10**6, on_generation=lambda _: signal.raise_signal(signal.SIGINT))
    assert signal.getsignal(signal.SIGINT) is signal.default_int_handler


def test_scan_gives_the_commands_rows():
    with pytest.warns(ms.MotifscanWarning):
        hits = ms.scan(ms.default_motifs(), PEAKS)
    table = [
        [hits.sequences[s], str(start), str(end), hits.motifs[m].id, f"{score:.4f}", "+-"[strand], f"{p:.3g}"]
        for s, start, end, m, score, strand, p, _ in hits.rows.tolist()
    ]
    expected = rows("scan", JASPAR, PEAKS)
    assert len(hits) > 5000 and [row[:6] for row in table] == [row[:6] for row in expected]
    assert [float(row[6]) for row in table] == [float(row[6]) for row in expected]


def test_scan_takes_a_dict_and_hands_over_batches():
    batches = []
    kept = ms.scan("AACG", {"x": "TTAACG", "y": "CGTT"}, relative_score=1, on_hits=batches.append)
    found = np.concatenate([batch.rows for batch in batches])
    assert len(kept) == 0 and kept.sequences == ["x", "y"]
    assert found[["sequence", "start", "strand"]].tolist() == [(0, 2, 0), (1, 0, 1)]
    with pytest.raises(ValueError, match="only one"):
        ms.scan("AACG", PEAKS, p_value=0.1, min_score=1)


def test_scores_can_stay_in_a_tensor_on_the_gpu(gpu):
    torch = pytest.importorskip("torch")
    handle = ms.Handle(CODES)
    out = torch.empty((300, 2, 5), device="cuda").permute(2, 1, 0)
    torch.cuda.synchronize()
    np.testing.assert_array_equal(
        handle.window_scores(THETA, out=out).cpu().numpy(), handle.window_scores(THETA)
    )
