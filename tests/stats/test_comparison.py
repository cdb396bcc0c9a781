from itertools import combinations

import numpy as np
import pytest
from pytest import approx
from scipy import stats
from statsmodels.stats.power import TTestPower

from sumlens.stats import Design, Sample, against_rest, compare

pytestmark = pytest.mark.filterwarnings("error")


def one(values, systems=None, sources=None, **known):
    values = np.array(values, float)
    systems = np.arange(len(values)) if systems is None else np.array(systems)
    design = Design(np.arange(values.shape[1]) if sources is None else np.array(sources), 0)
    return compare([Sample(values, systems, **known)], design)[0]


def scores(runs=4, documents=60, undefined=0.0, seed=0):
    random = np.random.default_rng(seed)
    values = random.beta(4, 6, (runs, documents)) + np.arange(runs)[:, None] / 50
    values[random.random(values.shape) < undefined] = np.nan
    return values


def ratio(hits, totals):
    return hits / np.where(totals > 0, totals, np.nan)


def pooled(runs=3, documents=200):
    random = np.random.default_rng(1)
    totals = random.integers(5, 30, (runs, documents)).astype(float)
    totals[0, :9] = 0
    return np.stack([np.floor(totals * random.random(totals.shape)), totals])


@pytest.mark.parametrize("undefined", [0, 0.2])
def test_means_and_tests_equal_scipys_on_the_shared_documents(undefined):
    values = scores(undefined=undefined)
    levels, gaps = one(values)
    assert levels.mean == approx(np.nanmean(values, axis=1))
    assert levels.std == approx(np.nanstd(values, axis=1, ddof=1))
    assert np.isnan(levels.seed_std).all()
    for at, (a, b) in enumerate(combinations(values, 2)):
        test = stats.ttest_rel(a, b, nan_policy="omit")
        assert (gaps.p[at], gaps.n[at]) == approx((test.pvalue, test.df + 1), rel=1e-10)
        assert gaps.difference[at] == approx(np.nanmean(a - b))
        effect = gaps.detectable[at] / np.nanstd(a - b, ddof=1)
        assert TTestPower().power(effect, gaps.n[at], 0.05) == approx(0.8, abs=0.005)


def test_a_symmetric_sample_has_students_interval_and_a_long_tail_widens_one_side():
    even, skewed = np.linspace(2, 3, 30), np.geomspace(2, 300, 30)
    levels, _ = one([even, skewed])
    student = [stats.ttest_1samp(row, 0).confidence_interval() for row in (even, skewed)]
    assert (levels.low[0], levels.high[0]) == approx(student[0])
    assert levels.low[1] == approx(student[1].low)
    assert levels.high[1] > student[1].high + 10


@pytest.mark.parametrize("systems", [[0, 1, 2], [0, 0, 1]])
@pytest.mark.parametrize("pool", [None, ratio])
def test_the_same_rows_three_times_give_what_they_give_once(systems, pool):
    counts = pooled(documents=30)

    def repeated(times):
        tiled, sources = np.tile(counts, times), np.tile(np.arange(30) * -7, times)
        sample = Sample(ratio(*tiled), np.array(systems), (0, 1), tiled if pool else None, pool)
        design = Design(sources, 0)
        [(levels, gaps)] = compare([sample], design)
        [sliced] = against_rest(sample, [sources % 2 == 0], design)
        return np.concatenate([levels.mean, levels.low, levels.high, *gaps[:4], *sliced[:4]])

    assert repeated(3) == approx(repeated(1), rel=1e-7)


def test_the_mean_is_over_documents_and_one_source_has_no_interval():
    levels, _ = one([[1, 2, 3, 10]], sources=[5, 5, 5, 9])
    assert (levels.mean[0], levels.n[0]) == (4, 4)
    levels, gaps = one(scores(2, 9), sources=[0] * 9)
    assert np.isnan([*levels.low, *levels.high, *gaps.low, *gaps.p, *gaps.detectable]).all()


@pytest.mark.parametrize("documents", [2, 3, 5, 6, 12, 40])
@pytest.mark.parametrize("kind", ["plain", "skewed", "binary", "graded", "seeds", "pooled"])
def test_an_interval_excludes_zero_exactly_when_its_test_rejects(kind, documents):
    random = np.random.default_rng(documents)
    values = random.normal(size=(36, documents)) + np.arange(36)[:, None] / 4 - 4
    systems = np.arange(36) // 3 if kind == "seeds" else np.arange(36)
    shaped = {"skewed": np.exp(values), "binary": 1.0 * (values > 0), "graded": values.round()}
    sample = Sample(shaped.get(kind, values), systems)
    if kind == "pooled":
        counts = np.stack([np.exp(values), np.exp(values) + 1])
        sample = Sample(ratio(*counts), systems, (0, 1), counts, ratio)
    for sources in np.arange(documents), np.arange(documents) ** 2 // documents:
        design = Design(sources, 0)
        [(_, pairs)] = compare([sample], design)
        for gaps in pairs, *against_rest(sample, [values.mean(axis=0) > values.mean()], design):
            assert np.array_equal(gaps.p < 0.05, (gaps.low > 0) | (gaps.high < 0))
            # An end meets the difference only at the end of its range, as with all 1 less all 0.
            inner = np.abs(gaps.difference) != 1
            assert not (gaps.low >= gaps.difference)[inner].any()
            assert not (gaps.high <= gaps.difference)[inner].any()
            assert not (gaps.low >= gaps.high).any()


@pytest.mark.parametrize("documents", [2, 5, 6, 30])
def test_equal_differences_take_the_sign_test(documents):
    values = scores(1, documents)[0]
    _, gaps = one([values + 0.1, values])
    assert gaps.p[0] == approx(stats.binomtest(documents, documents).pvalue)
    assert gaps.low[0] < 0.09 < 0.11 < gaps.high[0]
    assert (gaps.low[0] > 0) == (documents >= 6)


def test_no_difference_is_a_p_of_one_even_through_rounding():
    _, gaps = one([[0.3, 0.6, 0.9], [0.1 + 0.2, 0.2 + 0.4, 0.9]], bounds=(0, 1))
    assert (gaps.difference[0], gaps.p[0]) == (0, 1)
    assert -gaps.low[0] == gaps.high[0] == approx(1 - 0.025 ** (1 / 3))


def test_equal_values_have_an_interval_only_where_the_range_is_known():
    exact = stats.binomtest(20, 20).proportion_ci()
    levels, _ = one(np.full((3, 20), [[1], [0], [0.3]]))
    assert levels.low == approx([exact.low, 0, np.nan], nan_ok=True)
    assert levels.high == approx([1, 1 - exact.low, np.nan], nan_ok=True)
    assert levels.std.tolist() == [0, 0, 0]
    levels, _ = one(np.full((1, 20), 5), bounds=(1, 5))
    assert (levels.low[0], levels.high[0]) == approx((1 + 4 * exact.low, 5))


@pytest.mark.parametrize("documents", [2, 5, 12, 30, 100])
def test_a_score_of_0_or_1_is_covered_at_every_rate(documents):
    rows = np.tri(documents + 1, documents, -1)
    low, high = np.transpose([np.ravel(one([row])[0][2:4]) for row in rows])
    assert (low.min(), high.max()) == (0, 1)
    for rate in np.linspace(0.002, 0.998, 250):
        covering = np.flatnonzero((low <= rate) & (rate <= high))
        assert stats.binom.pmf(covering, documents, rate).sum() >= 0.95


def test_a_pooled_score_has_the_jackknifes_p_on_the_shared_documents():
    counts = pooled()
    levels, gaps = one(ratio(*counts), counts=counts, pool=ratio)
    assert levels.mean == approx(ratio(*counts.sum(axis=2)))
    assert (levels.n.tolist(), gaps.n.tolist()) == ([191, 200, 200], [191, 191, 200])
    shared = counts[:, :2, 9:]
    totals = shared.sum(axis=2, keepdims=True)
    gap, left_out = np.subtract(*ratio(*totals)), np.subtract(*ratio(*(totals - shared)))
    assert gaps.difference[0] == approx(gap[0])
    error = np.sqrt(190 * left_out.var())
    assert gaps.p[0] == approx(2 * stats.t.sf(abs(gap[0]) / error, 190), rel=0.02)


def test_a_pool_may_round_its_totals():
    counts = pooled()
    exact = one(ratio(*counts), counts=counts, pool=ratio)
    rounded = one(ratio(*counts), counts=counts, pool=lambda *totals: ratio(*np.floor(totals)))
    np.testing.assert_equal(rounded, exact)


def test_a_row_does_not_depend_on_the_other_systems_or_their_order():
    values = scores(5, 300, 0.1)
    levels, gaps = one(values, [0, 1, 1, 2, 3])
    alone, gap = one(np.asfortranarray(values[[4, 1, 2]]), [0, 1, 1])
    np.testing.assert_equal(np.array(alone), np.array(levels)[:, [3, 1]])
    swapped = [-gap.difference, -gap.high, -gap.low, gap.p, gap.n, gap.detectable]
    np.testing.assert_equal(np.ravel(swapped), np.array(gaps)[:, 4])


def test_repeats_are_one_level_with_their_spread():
    values = scores(undefined=0.1)
    values[2] = np.nan
    levels, _ = one(values, [0, 0, 0, 1])
    means = np.nanmean(values[:2], axis=1)
    assert (levels.mean[0], levels.seed_std[0]) == approx((means.mean(), means.std(ddof=1)))
    assert np.isnan(levels.seed_std[1])


def test_equal_repeats_are_as_one_run():
    values = scores(2)
    assert np.array(one(values[[0, 0, 1, 1, 1]], [0, 0, 1, 1, 1])[1]) == approx(
        np.array(one(values)[1])
    )


def test_where_only_seeds_matter_the_test_is_welchs_on_the_runs():
    means = np.array([0.1, 0.3, 0.2, 0.5, 0.9, 0.6])
    _, gaps = one(scores(1)[0] + means[:, None], [0, 0, 0, 1, 1, 1])
    assert gaps.p[0] == approx(stats.ttest_ind(means[:3], means[3:], equal_var=False).pvalue)


@pytest.mark.parametrize("spread", [0, 0.02, 0.2])
@pytest.mark.parametrize("runs", [(2, 1), (1, 3), (2, 2), (2, 5), (5, 5)])
def test_p_is_never_below_students_on_the_runs(runs, spread):
    """Student's test is exact for two methods that differ only by seed."""
    random, systems = np.random.default_rng(0), np.repeat([0, 1], runs)
    for _ in range(10):
        values = random.normal(0, 0.1, (sum(runs), 25)) + random.normal(0, spread, (sum(runs), 1))
        a, b = np.split(values.mean(axis=1), [runs[0]])
        variance = (len(a) * a.var() + len(b) * b.var()) / (sum(runs) - 2)
        t = abs(a.mean() - b.mean()) / np.sqrt(variance * (1 / len(a) + 1 / len(b)))
        assert one(values, systems)[1].p[0] >= 2 * stats.t.sf(t, sum(runs) - 2) - 1e-9


def test_a_slice_has_welchs_statistic_and_the_smaller_sides_freedom():
    values, inside = scores(1), np.arange(60) < 20
    values[0, inside] *= 1.5
    [gaps] = against_rest(Sample(values, np.arange(1)), [inside], Design(np.arange(60), 0))
    welch = stats.ttest_ind(values[0, :20], values[0, 20:], equal_var=False)
    assert (gaps.difference[0], gaps.n[0]) == approx(
        (values[0, :20].mean() - values[0, 20:].mean(), 20)
    )
    assert gaps.p[0] == approx(2 * stats.t.sf(abs(welch.statistic), 19))


def test_a_slice_with_a_row_of_every_source_is_paired_with_the_rest():
    a, b = scores(2)
    sample = Sample(np.concatenate([a, a + b - 0.4])[None], np.arange(1))
    [gaps] = against_rest(sample, [np.arange(120) < 60], Design(np.arange(120) % 60, 0))
    assert gaps.p[0] == approx(stats.ttest_1samp(b, 0.4).pvalue)


@pytest.mark.parametrize("pool", [None, ratio])
@pytest.mark.parametrize("documents", [0, 1, 4])
def test_what_is_undefined_stays_so(documents, pool):
    counts = np.zeros((2, 3, documents))
    counts[:, 2] = 1
    sample = Sample(ratio(*counts), np.array([0, 0, 1]), (0, 1), counts if pool else None, pool)
    design = Design(np.arange(documents), 0)
    [(levels, gaps)] = compare([sample], design)
    assert (levels.n.tolist(), gaps.n.tolist()) == ([0, documents], [0])
    assert np.isnan([levels.mean[0], levels.low[0], *gaps.difference, *gaps.low, *gaps.p]).all()
    assert np.isnan(against_rest(sample, [np.ones(documents, bool)], design)[0][:4]).all()
