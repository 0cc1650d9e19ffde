from itertools import islice

import numpy as np
import pytest

import core


def one_past_the_last(measure, **options):
    return core.search(measure, lambda x, y: x[-1], lambda last: last + 1, [0.0], **options)


def test_each_round_measures_the_last_proposal_unless_overridden():
    rounds = list(islice(one_past_the_last(np.square, overrides={1: 10}), 4))
    assert [float(each.proposal) for each in rounds] == [1, 2, 11, 12]
    assert rounds[-1].x.tolist() == [0, 1, 10, 11]
    assert rounds[-1].y.tolist() == [0, 1, 100, 121]


def test_nothing_is_measured_before_it_is_asked_for():
    measured = []
    list(islice(one_past_the_last(lambda x: measured.extend(x) or x), 3))
    assert measured == [0, 1, 2]


@pytest.mark.parametrize("measure", [lambda x: x * np.nan, lambda x: 1.0])
def test_a_bad_measurement_is_named(measure):
    with pytest.raises(ValueError, match="measure"):
        next(one_past_the_last(measure))
