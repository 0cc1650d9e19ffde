"""Act 3's questions and exercises."""

from collections.abc import Iterator
from itertools import islice

import numpy as np

import core
from core.checks import Array
from core.solvers.population import rank_weights
from core.solvers.rank_mu import VARIANCE_FLOOR
from widgets.exercises.spec import ByHand, Case, Choice, InCode, Part, Question, against

PI, EI = core.probability_of_improvement, core.expected_improvement
BELIEFS = [([1.1, 0.6, 1.4], [0.5, 0.3, 0.2], 1.0), ([-2, 0.5], [2, 0.7], -0.5), ([3], [1.5], 4.0)]
CERTAIN = ([1.5, 1, 0.5], [0, 0, 0], 1.0)
HEATER = "Heater command A has mean −1.9 and sd 0.1. B has mean −2.2 and sd 0.5."


def probability_of_improvement(mean: Array, sd: Array, incumbent: float) -> Array:
    """PI for arrays of means and sds. An sd may be zero, and a tie is no improvement."""
    from scipy.stats import norm

    z = (mean - incumbent) / np.where(sd > 0, sd, 1)
    return np.where(sd > 0, norm.cdf(z), mean > incumbent)


def expected_improvement(mean: Array, sd: Array, incumbent: float) -> Array:
    """EI for arrays of means and sds. An sd may be zero."""
    from scipy.stats import norm

    lead = mean - incumbent
    z = lead / np.where(sd > 0, sd, 1)
    return np.where(sd > 0, lead * norm.cdf(z) + sd * norm.pdf(z), np.maximum(lead, 0))


def potentially_optimal(sizes: Array, values: Array) -> Array:
    """For each box, True if its bound is the highest for some K > 0. All the sizes differ."""
    chosen = []
    for size, value in zip(sizes, values, strict=True):
        smaller, larger = sizes < size, sizes > size
        least_K = np.max((values[smaller] - value) / (size - sizes[smaller]), initial=0)
        most_K = np.min((value - values[larger]) / (sizes[larger] - size), initial=np.inf)
        chosen.append(most_K > 0 and least_K <= most_K)
    return np.array(chosen)


def cma_update(
    mean: Array, S: Array, samples: Array, values: Array, w: Array, rate: float
) -> tuple:
    """The new mean and covariance. Each row of samples has a value; w weights the best len(w)."""
    kept = samples[np.argsort(-values)[: len(w)]]
    steps = kept - mean
    return w @ kept, (1 - rate) * S + rate * (w * steps.T) @ steps


def _hills(x: Array) -> Array:
    return np.sin(7 * x[:, 0] + 1) * np.cos(5 * x[:, 1] - 1) + 0.3 * x[:, 1]


def _direct_cases() -> Iterator[Case]:
    for width in (1, 5, 20):
        for boxes in islice(core.solvers.direct(_hills, [(0, width)] * 2, epsilon=0), 3, 11):
            # Only the best box of each size can be chosen.
            order = np.argsort(-boxes.values, kind="stable")
            best = order[np.unique(boxes.sizes[order].round(12), return_index=True)[1]]
            yield Case((boxes.sizes[best], boxes.values[best]), np.isin(best, boxes.selected))


def _cma_cases() -> Iterator[Case]:
    for count, rate in [(6, 0.3), (8, 0.5), (4, 0.8)]:
        run = core.solvers.rank_mu_es(
            _hills, [(-9, 9)] * 2, (0, 1), 1, seed=count, population=count, rate=rate
        )
        _, g = islice(run, 2)
        given = (g.mean, g.covariance, g.samples, g.scored, rank_weights(count)[: count // 2], rate)
        yield Case(given, (g.next_mean, g.next_covariance - VARIANCE_FLOOR * np.eye(2)))


def _problem(text: str, right: int, *reasons: str) -> Part:
    goals = [
        "Only the answer counts: simple regret",
        "Every trial counts: cumulative regret",
        "Neither fits as it stands",
    ]
    choices = [Choice(goal, reasons[i], i == right) for i, goal in enumerate(goals)]
    return Part(f"{text} Which goal fits?", choices)


ITEMS = [
    InCode(
        "Probability of improvement",
        probability_of_improvement,
        against(
            PI,
            *BELIEFS,
            traps=[
                (
                    "It fails where sd = 0. There PI is 1 if the mean beats the incumbent, and "
                    "otherwise 0.",
                    CERTAIN,
                )
            ],
        ),
        [
            (
                "z is divided by the variance. It needs the sd.",
                lambda m, s, best: PI(m, s**2, best),
            ),
            (
                "z's sign is flipped, so this is the chance of falling short.",
                lambda m, s, best: 1 - PI(m, s, best),
            ),
            (
                "That is the density φ(z). PI is the area Φ(z).",
                lambda m, s, best: core.belief_density((m - best) / s, 0, 1),
            ),
            ("The incumbent is left out.", lambda m, s, best: PI(m, s, 0)),
        ],
        [
            "After `from scipy.stats import norm`, Φ is norm.cdf.",
            "np.where(sd > 0, this, that) treats the certain inputs separately.",
        ],
    ),
    InCode(
        "Expected improvement",
        expected_improvement,
        against(
            EI,
            *BELIEFS,
            traps=[
                (
                    "It fails where sd = 0. There EI is the certain gain, max(mean − incumbent, "
                    "0).",
                    CERTAIN,
                )
            ],
        ),
        [
            (
                "You have used the variance where the formula has the sd.",
                lambda m, s, best: EI(m, s**2, best),
            ),
            (
                "The sd is given, so it needs no square root.",
                lambda m, s, best: EI(m, s**0.5, best),
            ),
            (
                "The sign is flipped: this is EI for minimising.",
                lambda m, s, best: EI(-m, s, -best),
            ),
            (
                "The explore term, σ φ(z), is missing.",
                lambda m, s, best: core.improvement_terms(m, s, best)[0],
            ),
            (
                "The exploit term, (μ − f⁺) Φ(z), is missing.",
                lambda m, s, best: core.improvement_terms(m, s, best)[1],
            ),
            (
                "The bracket z Φ(z) + φ(z) must be multiplied by σ.",
                lambda m, s, best: EI(m, s, best) / s,
            ),
            (
                "Φ and φ are swapped.",
                lambda m, s, best: (
                    (m - best) * core.belief_density((m - best) / s, 0, 1) + s * PI(m, s, best)
                ),
            ),
        ],
        [
            "After `from scipy.stats import norm`, Φ is norm.cdf and φ is norm.pdf.",
            "Find z, and add the two terms. Then use np.where(sd > 0, this, that) for the certain "
            "inputs.",
        ],
    ),
    ByHand(
        "ei_at_the_incumbent",
        "Level with the best",
        "An input has μ = f⁺ exactly, and σ = 2. What is its EI?\n"
        "Then, unmarked: what would doubling σ do to its EI, and to its PI?",
        lambda: EI(0, 2, 0),
        [
            ("That is the exploit term alone. Doubt is worth something too.", 0),
            ("That is PI.", 0.5),
            ("That has the variance in place of the sd.", 4 * 0.39894),
            ("That is φ(0). Multiply it by σ.", 0.39894),
            ("The explore term has the density φ, and you have used Φ.", 1),
        ],
        ["Here z = 0, so one of the two terms vanishes.", "φ(0) = 1 / √(2π)."],
        "With z = 0, PI is ½ and EI is σ φ(0) = 0.399 σ, here 0.798. Doubling σ leaves PI alone "
        "and doubles EI. The wins come just as often and are twice as large. The shortfalls are "
        "twice as large too, but cost nothing.",
    ),
    ByHand(
        "margin_to_flip",
        "Turning PI's vote",
        "The incumbent is 1. A has mean 1.1 and sd 0.05, and B has mean 1.0 and sd 0.5. Above "
        "what margin ξ does PI pick B?\n"
        "Then, unmarked: with no margin, how narrow must B be for EI to pick A? Check both in "
        "the demo.",
        lambda: 0.1 * 0.5 / (0.5 - 0.05),
        [
            ("There A's PI is ½, but the margin has lowered B's too.", 0.1),
            ("That divides by the variances. z needs the sds.", 0.1 * 0.25 / 0.2475),
            ("A sign is flipped: B's z is negative.", 0.05 / 0.55),
        ],
        [
            "Φ is increasing, so PI picks the larger z = (μ − f⁺ − ξ) / σ.",
            "Solve (0.1 − ξ) / 0.05 = −ξ / 0.5.",
        ],
        "PI picks the larger z. The two are equal when (0.1 − ξ) / 0.05 = −ξ / 0.5, so PI picks B "
        "once ξ > 1/9 = 0.111. With no margin B's EI is 0.399 σ, which falls under A's 0.1004 "
        "when σ < 0.252.",
        tolerance=0.005,
    ),
    Question(
        "heater_choice",
        "Which experiment comes next?",
        "slides 38–39",
        [
            Part(
                f"{HEATER} Which does UCB pick with κ = 1?",
                [
                    Choice(
                        "The one with the better mean, A",
                        "A's lead of 0.3 is less than the 0.4 by which B's bonus is larger.",
                    ),
                    Choice(
                        "The one with the wider band, B",
                        "A scores −1.9 + 0.1 = −1.8, and B scores −2.2 + 0.5 = −1.7. The score "
                        "only ranks them: B's prediction is still −2.2.",
                        right=True,
                    ),
                    Choice(
                        "They tie", "They tie at κ = 0.75, where the bonuses just cancel A's lead."
                    ),
                ],
            ),
            Part(
                f"{HEATER} Which does UCB pick with κ = 0?",
                [
                    Choice(
                        "The one with the better mean, A",
                        "With no bonus UCB is the greedy rule, and −1.9 beats −2.2.",
                        right=True,
                    ),
                    Choice(
                        "The one with the wider band, B",
                        "The sd is multiplied by κ, so it now counts for nothing.",
                    ),
                    Choice("They tie", "Both bonuses are zero, but the means still differ."),
                ],
            ),
            Part(
                "Suppose that the pick of κ = 0 then measures better than the pick of κ = 1. Does "
                "that make κ = 0 the better policy?",
                [
                    Choice(
                        "Yes: it got the better result",
                        "The same two beliefs could have given the opposite outcome, and a poor "
                        "result still teaches something.",
                    ),
                    Choice(
                        "No: a larger κ is always better",
                        "Too large a κ spends the budget on inputs that are merely unknown.",
                    ),
                    Choice(
                        "No: one choice cannot rank two policies",
                        "A policy is judged over whole runs on many functions, where what it "
                        "learns has time to pay.",
                        right=True,
                    ),
                ],
            ),
        ],
    ),
    ByHand(
        "kappa_to_retry",
        "A second chance for B",
        "The preset “A distrusted reading” leaves B with mean −2.46 and sd 0.354. A still has "
        "mean −1.9 and sd 0.1. Above what κ would UCB try B again?\n"
        "Then, unmarked: what if the reading were trusted completely?",
        lambda: core.ucb_crossover([-1.9, -2.46], [0.1, 0.354]),
        [
            (
                "That divides by the variances. UCB's bonus is κ times the sd.",
                0.56 / (0.354**2 - 0.01),
            ),
            ("That leaves out A's own bonus.", 0.56 / 0.354),
            ("That was the crossing before the reading.", 0.75),
        ],
        [
            "Each UCB is a straight line in κ. Find where the two cross.",
            "Solve −1.9 + 0.1 κ = −2.46 + 0.354 κ.",
        ],
        "The lines now cross at κ = (−1.9 + 2.46) / (0.354 − 0.1) = 2.20, up from 0.75. After an "
        "exact reading B's sd is zero, so its line is flat at −2.72 and no κ picks it again.",
    ),
    ByHand(
        "enough_starts",
        "How many starts?",
        "Choose the preset “Without the lucky start”, and ask whether the solver could tell what "
        "it has lost. Now suppose that a random start reaches the ring with probability 0.1. How "
        "many starts give a 95% chance that at least one does?",
        lambda: np.ceil(np.log(0.05) / np.log(0.9)),
        [
            ("Ten starts give one success on average, but only a 65% chance of any.", 10),
            ("That falls just short of 95%. Round up.", 28),
            ("Starts come in whole numbers. Round up.", 28.43),
        ],
        [
            "Find the chance that all of k independent starts miss.",
            "Solve 0.9ᵏ ≤ 0.05 by taking logarithms.",
        ],
        "All of k starts miss with probability 0.9ᵏ, which first falls under 0.05 at k = 29. In "
        "the preset the best end point has an EI of 0.032, half of the largest. The solver cannot "
        "tell, since every peak looks like the top from close by.",
        tolerance=0.002,
    ),
    InCode(
        "DIRECT's selection",
        potentially_optimal,
        _direct_cases,
        [
            ("That picks only the best value, as if K were tiny.", lambda r, a: a == a.max()),
            ("That picks only the largest box, as if K were huge.", lambda r, a: r == r.max()),
            (
                "That picks only the hull's two ends. Boxes between them can win too.",
                lambda r, a: (a == a.max()) | (r == r.max()),
            ),
            (
                "The sign is flipped: this is the lower hull, for minimising.",
                lambda r, a: potentially_optimal(r, -a),
            ),
            (
                "Beating every larger box is not enough: one K must beat the smaller boxes too.",
                lambda r, a: ~((r > r[:, None]) & (a >= a[:, None])).any(axis=1),
            ),
        ],
        [
            "Take one box at a time. Each rival puts a limit on K.",
            "Boxes i and j tie at K = (aᵢ − aⱼ) / (rⱼ − rᵢ). Box j needs at least that K to beat "
            "a smaller box, and at most that K to beat a larger.",
            "The box is chosen if some positive K meets all the limits.",
        ],
    ),
    ByHand(
        "largest_box_wins",
        "Three boxes",
        "Three boxes have (size, value) = (0.1, 0.9), (0.2, 0.6) and (0.4, 0.5). Above what K "
        "does the third have the highest bound?\n"
        "Then, unmarked: is the second ever chosen, and would it be with a value of 0.8?",
        lambda: (0.9 - 0.5) / (0.4 - 0.1),
        [
            ("There it passes the second box, but the first still leads.", 0.5),
            ("That is where the second passes the first.", 3),
            ("The ratio is upside down: K is value over size.", 0.75),
        ],
        [
            "The bounds are 0.9 + 0.1K, 0.6 + 0.2K and 0.5 + 0.4K.",
            "The third must pass both of the others.",
        ],
        "The first wins up to K = 0.4 / 0.3 = 1.33, and the third from there on. The second would "
        "need K ≥ 3 to beat the first and K ≤ 0.5 to beat the third, so it waits. With a value "
        "of 0.8 it wins for 1 ≤ K ≤ 1.5, and all three are divided.",
    ),
    InCode(
        "One generation of CMA",
        cma_update,
        _cma_cases,
        [
            (
                "The scatter is measured about the new mean. Use the old one.",
                lambda m, S, x, a, w, c: cma_update(cma_update(m, S, x, a, w, c)[0], S, x, a, w, c),
            ),
            (
                "The sign is flipped: you have kept the worst samples.",
                lambda m, S, x, a, w, c: cma_update(m, S, x, -a, w, c),
            ),
            (
                "The samples are not ranked by their values.",
                lambda m, S, x, a, w, c: cma_update(m, S, x, -np.arange(len(a), dtype=float), w, c),
            ),
            (
                "The weights are reversed: the best sample gets the first.",
                lambda m, S, x, a, w, c: cma_update(m, S, x, a, w[::-1], c),
            ),
            (
                "The old covariance is dropped. Keep a share 1 − rate of it.",
                lambda m, S, x, a, w, c: cma_update(m, S, x, a, w, 1),
            ),
            (
                "rate and 1 − rate are swapped.",
                lambda m, S, x, a, w, c: cma_update(m, S, x, a, w, 1 - c),
            ),
        ],
        [
            "np.argsort(-values) lists the samples from best to worst.",
            "Subtract the old mean from the kept samples. The scatter is the sum of wᵢ times "
            "np.outer(step, step).",
        ],
    ),
    ByHand(
        "random_hits",
        "A small target",
        "The top of EI's highest peak spans a fifth of each input's range. With 10 inputs, how "
        "many random points does it take, on average, to land on it?\n"
        "Then, unmarked: why can a climber do better?",
        lambda: 5**10,
        [
            ("The shares of the inputs multiply; they do not add.", 50),
            ("That is the chance for one point. The average wait is its reciprocal.", 0.2**10),
            ("Base and exponent are swapped.", 10**5),
        ],
        [
            "What share of the box does the top fill?",
            "An event of chance p takes 1 / p tries on average.",
        ],
        "The top fills 0.2¹⁰ of the box, so it takes 5¹⁰ = 9,765,625 points, against 25 with two "
        "inputs. A climber need only start somewhere on the slopes that lead there, and each "
        "gradient tells it how to improve all the inputs at once.",
        tolerance=0.03,
    ),
    Question(
        "six_problems",
        "Do the trials count?",
        "slides 49–50",
        [
            _problem(
                "1. You tune a neural network's hyperparameters on a cluster.",
                0,
                "Only the final network is used. A poor trial spends one query, and harms nobody.",
                "The trial networks are thrown away, so their scores are never collected.",
                "A failed run breaks nothing, so the plain goal is enough.",
            ),
            _problem(
                "2. You pick the headline that each reader of a news site is shown.",
                1,
                "By the time that the best headline is known, the story is old.",
                "Each trial is a real reader, won or lost. The trials are the product.",
                "A lost click is an ordinary cost, and adding those up is just what cumulative "
                "regret does.",
            ),
            _problem(
                "3. You assign doses to the patients in a clinical trial.",
                1,
                "The final dose matters, but this goal would let the trial's own patients be "
                "treated badly for free.",
                "Each trial is a patient, who bears the cost of a poor dose.",
                "A real trial does add safety limits. Within them, each patient's outcome counts.",
            ),
            _problem(
                "4. You try recipes for an alloy, at one furnace run each.",
                0,
                "Only the best recipe goes into production. A poor ingot costs one run of the "
                "budget.",
                "A run costs the same whether its ingot is good or bad, and no ingot is sold.",
                "A poor ingot does no damage, so the plain goal is enough.",
            ),
            _problem(
                "5. You steer the turbines of a wind farm while it sells its power.",
                1,
                "That would suit a simulator. This farm is earning while it learns.",
                "Every hour at a poor angle is power that is never sold.",
                "A poor angle loses some income and no more, and those losses simply add up.",
            ),
            _problem(
                "6. You tune the gait of a real walking robot.",
                2,
                "Only the final gait is kept, but a trial that topples the robot may break it.",
                "A slow trial gait costs nothing, so adding up the shortfalls counts the wrong "
                "thing.",
                "Aim at the final answer, but query only where the belief is confident of safety. "
                "That is safe Bayesian optimisation, such as SafeOpt.",
            ),
            Part(
                "When every trial counts, when should a policy explore?",
                [
                    Choice(
                        "Evenly, up to the last query",
                        "That suits a search for the answer alone, where even the last query can "
                        "improve what is handed over.",
                    ),
                    Choice(
                        "Mostly early",
                        "What is learnt pays only through the trials that remain, so its worth "
                        "falls as the budget runs out.",
                        right=True,
                    ),
                    Choice(
                        "Never",
                        "A policy that never explores can stay on a low hill, and pay the same "
                        "gap at every trial.",
                    ),
                ],
            ),
            Part(
                "Only the answer counts, and the measurements are noisy. Which input should be "
                "handed over?",
                [
                    Choice(
                        "The last query", "It may have been an exploration, chosen for its doubt."
                    ),
                    Choice(
                        "The one with the best measurement",
                        "The best of many noisy results is partly luck.",
                    ),
                    Choice(
                        "The one with the best posterior mean",
                        "It pools every nearby measurement. If the model is right, it has the "
                        "highest expected value.",
                        right=True,
                    ),
                ],
            ),
        ],
    ),
    Question(
        "highest_mean",
        "What is an acquisition function for?",
        "slide 51",
        [
            Part(
                "The posterior mean is our best guess at the function. Why not always query its "
                "peak?",
                [
                    Choice(
                        "The mean's peak is too hard to find",
                        "It is no harder to find than EI's. In this act's first demo greedy found "
                        "it exactly, and still stuck.",
                    ),
                    Choice(
                        "Noise makes the mean unreliable",
                        "Greedy sticks with exact measurements too. The trouble lies where there "
                        "are none.",
                    ),
                    Choice(
                        "The largest sd is always the better query",
                        "That maps the whole function, valleys and all, and never closes in on "
                        "the top.",
                    ),
                    Choice(
                        "It never tests the places where the guess may be too low",
                        "Far from the data the mean is only the prior's. An acquisition function "
                        "weighs μ against σ, so an input can earn a query by looking good or by "
                        "being unknown.",
                        right=True,
                    ),
                ],
            ),
        ],
    ),
]
