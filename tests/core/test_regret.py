import pytest

from core.regret import cumulative_regret, simple_regret


def test_the_two_regrets_of_two_runs():
    values = [[1, 3, 2], [0, 0, 5]]
    assert simple_regret([3, 5], [2, 5]).tolist() == [1, 0]
    assert cumulative_regret([[3], [5]], values).tolist() == [[2, 2, 3], [5, 10, 10]]


def test_no_query_and_one():
    assert cumulative_regret(3, []).tolist() == []
    assert cumulative_regret(3, 1).tolist() == [2]


def test_bad_arguments_are_named():
    with pytest.raises(ValueError, match="at_answer"):
        simple_regret(1, float("nan"))
    with pytest.raises(ValueError, match="at_queries"):
        cumulative_regret([1, 2], [1, 2, 3])
