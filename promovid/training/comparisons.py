"""Tables 2, 3 and 4 of Liu et al. 2019, on the user's ratings and held out."""

from collections.abc import Callable, Mapping
from functools import partial
from importlib.util import find_spec
from itertools import compress, product

import numpy as np

from promovid import progress
from promovid.arrays import Flags, Floats, Ints
from promovid.files.validation import Strict
from promovid.planning.model_card import HeldOutScore
from promovid.planning.wundt import FEATURES
from promovid.training.curve import FOLDS, Features, Rated, fit_curve
from promovid.training.held_out import cross_validate
from promovid.training.ratings import Ratings

ASPECTS = ("information", "logic", "informativeness", "attractiveness", "emotion")
SVR_C, SVR_EPSILON = 1.0, 0.1
PAPER_SCALE = 4  # its ratings ran from 0 to 4, and its C and epsilon suit that
HIDDEN_UNITS = 3  # gives the 28, 100 and 76 parameters of table 3
EPOCHS, LEARNING_RATE, WEIGHT_DECAY = 150, 0.03, 0.003


class Comparison(Strict):
    title: str
    held_out: tuple[HeldOutScore, ...]
    weights: dict[str, float] = {}  # noqa: RUF012 (pydantic copies it)


def paper_tables(rated: Rated, ratings: Ratings, groups: Ints) -> list[Comparison]:
    def results(methods: Mapping[str, Callable[[Flags], Floats]]) -> tuple[HeldOutScore, ...]:
        held_out = cross_validate(
            rated.values, methods, groups=groups, folds=FOLDS, weights=rated.weights
        )
        return tuple(r.model_copy(update={"beaten": None}) for r in held_out.results()[:-1])

    subsets = sorted(product((True, False), repeat=3), key=sum)[1:]
    methods = {" + ".join(compress(FEATURES, s)): partial(_subset, rated, s) for s in subsets}
    tables = [Comparison(title="Features (table 4)", held_out=results(methods))]
    if aspects := _aspects(ratings):
        columns = np.column_stack(list(aspects.values()))
        held_out = results({"linear SVR": lambda kept: _svr(columns, rated, kept)[1][~kept]})
        slopes = _svr(columns, rated, np.ones(len(columns), bool))[0]
        weights = dict(zip(aspects, slopes.tolist(), strict=True))
        tables.append(Comparison(title="Aspects (table 2)", held_out=held_out, weights=weights))
    else:
        progress.notice(f"table 2 needs rated columns such as {', '.join(ASPECTS)}.")
    if find_spec("torch"):
        networks = {cell: partial(_recurrent, rated, cell) for cell in ("RNN", "LSTM", "GRU")}
        tables.append(Comparison(title="Recurrent networks (table 3)", held_out=results(networks)))
    else:
        progress.notice('table 3 needs torch. In your clone, run: pip install ".[train]"')
    return tables


def _subset(rated: Rated, features: Features, kept: Flags) -> Floats:
    return rated[~kept].predicted(fit_curve(rated[kept], features=features))


def _aspects(ratings: Ratings) -> dict[str, Floats]:
    """Each source's mean rating of each aspect that the sheet has."""
    means: dict[str, Floats] = {}
    for aspect in ASPECTS:
        answers = [[row for row in rows if row.get(aspect)] for rows in ratings.rows]
        if any(answers):
            # A source that nobody rated for it is an error, which names that source's first row.
            answers = [some or rows for some, rows in zip(answers, ratings.rows, strict=True)]
            means[aspect] = np.array([np.mean([r.number(aspect) for r in rs]) for rs in answers])
    return means


def _svr(columns: Floats, rated: Rated, kept: Flags) -> tuple[Floats, Floats]:
    """The weight of each aspect, and every row's prediction, from the rows that are kept."""
    from sklearn.svm import SVR

    values = rated.values[kept]
    inputs = columns * PAPER_SCALE / (np.ptp(columns[kept]) or 1)
    unit = (np.ptp(values) or 1) / PAPER_SCALE
    machine = SVR(kernel="linear", C=SVR_C, epsilon=SVR_EPSILON)
    machine.fit(inputs[kept], values / unit, sample_weight=rated.weights[kept])
    return machine.coef_[0], machine.predict(inputs) * unit


def _recurrent(rated: Rated, cell: str, kept: Flags) -> Floats:
    """One recurrent layer over all of a storyline's shots, then a linear one."""
    import torch

    shots = [torch.tensor(np.concatenate(s), dtype=torch.float32) for s in rated.storylines]
    inputs = torch.nn.utils.rnn.pad_sequence(shots, batch_first=True)
    last = torch.arange(len(shots)), torch.tensor([len(sequence) - 1 for sequence in shots])
    mean, deviation = rated.values[kept].mean(), rated.values[kept].std() or 1
    targets = torch.tensor((rated.values[kept] - mean) / deviation)
    weights = torch.tensor(rated.weights[kept])
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(0)
        layer = getattr(torch.nn, cell)(len(FEATURES), HIDDEN_UNITS, batch_first=True)
        head = torch.nn.Linear(HIDDEN_UNITS, 1)
    parameters = [*layer.parameters(), *head.parameters()]
    optimiser = torch.optim.Adam(parameters, lr=LEARNING_RATE, weight_decay=WEIGHT_DECAY)
    for _ in range(EPOCHS):
        optimiser.zero_grad()
        outputs = head(layer(inputs)[0][last])[:, 0]
        (weights * (outputs[torch.tensor(kept)] - targets) ** 2).mean().backward()
        optimiser.step()
    return np.asarray(mean + deviation * outputs.detach().numpy()[~kept])
