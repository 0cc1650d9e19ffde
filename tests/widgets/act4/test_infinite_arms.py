import widgets
from widgets.act4.infinite_arms import World, mean_regret


def test_one_pull_teaches_about_neighbours_only_through_the_kernel():
    readouts = widgets.infinite_arms().readouts
    assert (readouts["halved, independent"], readouts["halved, coupled"]) == (1, 5)


def test_a_true_kernel_helps_and_a_false_one_does_not():
    for seed in range(1, 21):
        smooth, shuffled = World(0.1, False, 1, seed), World(0.1, True, 1, seed)
        coupled = mean_regret(smooth, "coupled", 256)
        assert coupled < mean_regret(smooth, "independent", 256) / 2
        assert coupled < mean_regret(shuffled, "coupled", 256) / 2
