"""The compiled layers of a network, for playing. Every width here is a multiple of `LANES`.

Few actions are legal, and a row's numbers fit in registers. Loops that use both facts are several times faster than
sweeps over whole arrays.
"""

from florentine.envs.engine.cache import kernel
from florentine.envs.engine.jit import Array, inlined
from florentine.envs.engine.vectors import LANES, Vector, load, splat, store, total, where_positive

NORM_EPSILON = 1e-5  # torch's
ROW, ROLE = range(2)  # of a link


@inlined
def list_columns(inputs: Array, first: int, columns: int, listed: Array) -> int:
    """List the columns of a row that are not 0, which are few, and return how many they are."""
    count = 0
    for column in range(columns):  # without a branch, which would be mispredicted
        listed[max(count, 0)] = column
        count += inputs[max(first + column, 0)] != 0
    return count


@inlined
def product(inputs: Array, first: int, listed: Array, count: int, weight: Array, lane: int, shift: Vector) -> Vector:
    """Some lanes of `shift + inputs[first:] @ weight`."""
    for index in range(count):
        shift = shift + splat(inputs[max(first + listed[index], 0)]) * load(weight[listed[index]], lane)
    return shift


@inlined
def add_to(row: Array, lane: int, vector: Vector) -> None:
    store(row, lane, load(row, lane) + vector)


@kernel()
def list_legal(masks: Array, legal: Array, ends: Array) -> None:
    """The legal actions of game `g` are `legal[ends[g] : ends[g + 1]]`."""
    count = ends[0] = 0
    for game in range(len(masks)):
        for action in range(masks.shape[1]):  # without a branch, which would be mispredicted
            legal[max(count, 0)] = action
            count += masks[game, action]
        ends[game + 1] = count


@kernel()
def pool(start: int, observations: Array, listed: Array, weight: Array, places: Array, sums: Array) -> None:
    for game in range(len(observations)):
        for row in range(len(places)):
            seen, first = observations[game], start + row * len(weight)
            count = list_columns(seen, first, len(weight), listed)
            for lane in range(0, sums.shape[1], LANES):
                units = product(seen, first, listed, count, weight, lane, load(places[row], lane))
                add_to(sums[game], lane, where_positive(units, units))


@kernel()
def legal_linear(legal: Array, ends: Array, hidden: Array, weight: Array, bias: Array, logits: Array) -> None:
    for game in range(len(hidden)):
        for index in range(ends[game], ends[game + 1]):
            action = legal[index]
            logits[game, action] = _dot(hidden[game], weight[action]) + bias[action]


@inlined
def encode_row(seen: Array, first: int, listed: Array, weight: Array, shift: Array, encoded: Array) -> None:
    """Fill `encoded` with `relu(shift + seen[first:] @ weight)`."""
    count = list_columns(seen, first, len(weight), listed)
    for lane in range(0, len(shift), LANES):
        units = product(seen, first, listed, count, weight, lane, load(shift, lane))
        store(encoded, lane, where_positive(units, units))


@inlined
def _dot(first: Array, second: Array) -> float:
    products = splat(0)
    for lane in range(0, len(first), LANES):
        products = products + load(first, lane) * load(second, lane)
    return total(products)


@kernel()
def score(
    start: int,
    observations: Array,
    legal: Array,
    ends: Array,
    links: Array,
    link_ends: Array,
    listed: Array,
    weight: Array,
    shift: Array,
    roles: Array,
    role_bias: Array,
    encoded: Array,
    games: Array,
    logits: Array,
) -> None:
    """A row is encoded when a legal action first needs it; `games` say for which game that last was."""
    for game in range(len(observations)):
        for index in range(ends[game], ends[game + 1]):
            action = legal[index]
            for link in range(link_ends[action], link_ends[action + 1]):
                row, role = links[link, ROW], links[link, ROLE]
                if games[row] != game:
                    games[row] = game
                    encode_row(observations[game], start + row * len(weight), listed, weight, shift[game], encoded[row])
                logits[game, action] += _dot(encoded[row], roles[role]) + role_bias[role]


@kernel()
def activate(hidden: Array, bias: Array, width: int, normalised: bool) -> None:
    """Add the bias, normalise each row if asked, and apply a ReLU. The units from `width` on are padding."""
    for units in hidden:
        sums = squares = splat(0)
        for lane in range(0, len(units), LANES):
            some = load(units, lane) + load(bias, lane)
            store(units, lane, some)
            sums, squares = sums + some, squares + some * some
        mean, factor = 0.0, 1.0
        if normalised:
            mean = total(sums) / width
            factor = (max(total(squares) / width - mean * mean, 0.0) + NORM_EPSILON) ** -0.5
        for lane in range(0, len(units), LANES):
            some = (load(units, lane) + splat(-mean)) * splat(factor)
            store(units, lane, where_positive(some, some))
