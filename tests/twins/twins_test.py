"""Each generated model gives the same results in every way that there is to run it."""

import os
import re
from collections import Counter

import pytest
from ways import Twin

USUAL_SEEDS = (2, 3, 8, 32, 40)  # quick to compile, and unlike in their grids and methods
FIRST_SEED = int(os.environ.get("COURANT_SEED") or 0)
ROUNDS = int(os.environ.get("COURANT_ROUNDS") or 0)
SEEDS = range(FIRST_SEED, FIRST_SEED + (ROUNDS or 1)) if FIRST_SEED or ROUNDS else USUAL_SEEDS
WAYS = (os.environ.get("COURANT_WAYS") or "evaluator tiles built opencl ranks").split()

DONE, EXPECT_FAILED, REFUSED, RUN_FAILED = range(4)
MARGIN = 100  # over what one rounding of the first values does, since a run rounds many times
MOST_DEVICE_LINES = 1200 if SEEDS == USUAL_SEEDS else 3000  # PoCL takes minutes over some longer ones
LEAST_ROUNDS_TO_JUDGE = 40
LEAST_SHARES = {
    "evaluator": {"ran to their end": 0.7, "evaluated": 0.7},
    "tiles": {"tiled": 0.4},
    "built": {"built": 0.7},
    "opencl": {"on a device": 0.25},
    "ranks": {"split": 0.5, "with thin halos": 0.15, "with deep halos": 0.15},
}


def gap(ours, theirs):
    """The largest difference, over the largest value or 1, which is the size of the models' terms."""
    assert [a is None for a in ours] == [b is None for b in theirs]
    pairs = [(a, b) for a, b in zip(ours, theirs, strict=True) if a != b and (a == a or b == b)]
    size = max([1, *(abs(a) for a in ours if a is not None)])
    return max((abs(a - b) / size if a == a and b == b else float("inf") for a, b in pairs), default=0)


def gaps(plain, other):
    ours, theirs = plain.numbers(), other.numbers()
    assert ours.keys() == theirs.keys()
    return {name: gap(ours[name], theirs[name]) for name in ours}


def solves(outcome):
    return "Newton steps" in outcome.said


def assert_close(twin, plain, other):
    """Within what rounding, or a solve's tolerance, can do to this very model."""
    assert other.status == plain.status, other.said
    if plain.status == RUN_FAILED:
        return
    error = 2**-23 if "precision = single" in twin.text else 2**-52
    if solves(plain):
        given = re.search(r"tolerance = ([-\de]+)", twin.text)
        error = max(error, float(given[1]) if given else 1e-10)
    found = gaps(plain, other)
    if max(found.values(), default=0) <= MARGIN * error:
        return
    command = twin.last_command
    jolted = [gaps(plain, twin.plain("--set", f"jolt={sign * error}")) for sign in (1, -1)]
    twin.last_command = command
    for name, distance in found.items():
        assert distance <= MARGIN * max(error, *(each[name] for each in jolted)), name


def assert_same(plain, other):
    assert (other.status, other.errors()) == (plain.status, plain.errors()), other.said
    is_same = (other.printed, other.files) == (plain.printed, plain.files)
    assert is_same, gaps(plain, other)


def compare_ranks(twin, plain, tally):
    for halo in ("thin", "deep"):
        shared = twin.on_ranks(halo)
        if solves(plain):
            assert_close(twin, plain, shared)
        else:
            assert_same(plain, shared)
        is_split = bool(re.search(r"ranks: [\dx]*2[\dx]* parts", shared.said))
        tally["split"] += is_split and halo == "thin"
        if not is_split or "tiles: " not in shared.said:  # the kind of halo matters only to tiles
            return
        tally[f"with {halo} halos"] += 1


def compare_ways(twin, tally):
    plain = twin.plain()
    assert plain.status in (DONE, EXPECT_FAILED, REFUSED, RUN_FAILED), plain.said
    assert "internal error" not in plain.said
    if plain.status == REFUSED:  # as a rule, for a grid that is too small for its walls
        return
    tally["ran to their end"] += plain.status != RUN_FAILED
    if "evaluator" in WAYS:
        evaluated = twin.evaluated()
        assert evaluated.status == plain.status, evaluated.said
        tally["evaluated"] += 1
    if "tiles" in WAYS:
        tiled = twin.tiled()
        assert_same(plain, tiled)
        tally["tiled"] += "tiles: " in tiled.said
    if "built" in WAYS:
        assert_same(plain, twin.built())
        tally["built"] += 1
    if "grid" not in twin.text:
        return
    if "opencl" in WAYS and twin.device_lines() <= MOST_DEVICE_LINES:
        device = twin.on_device()
        assert_close(twin, plain, device)
        tally["on a device"] += "launches" in device.said
    if "ranks" in WAYS:
        compare_ranks(twin, plain, tally)


@pytest.fixture(scope="module")
def tally():
    return Counter()


@pytest.mark.parametrize("seed", SEEDS)
def test_seed(courant, seed, tally):
    twin = Twin(courant, seed)
    try:
        compare_ways(twin, tally)
    finally:
        print(f"# COURANT_SEED={seed} COURANT_ROUNDS=1\n# {twin.last_command}\n{twin.text}")


def test_a_small_difference_is_found(courant):
    twin = Twin(courant, 9)
    plain, shaken = twin.plain(), twin.plain("--set", "jolt=1e-11")
    assert plain.status == shaken.status == DONE
    with pytest.raises(AssertionError, match="csv"):
        assert_same(plain, shaken)
    with pytest.raises(AssertionError, match="csv"):
        assert_close(twin, plain, shaken)


def test_each_way_was_really_taken(tally, capsys):
    with capsys.disabled():
        print(f"\nOf {len(SEEDS)} models:", ", ".join(f"{count} {what}" for what, count in tally.items()))
    if SEEDS == USUAL_SEEDS or len(SEEDS) >= LEAST_ROUNDS_TO_JUDGE:
        for way in WAYS:
            for what, share in LEAST_SHARES[way].items():
                assert tally[what] >= share * len(SEEDS), what
