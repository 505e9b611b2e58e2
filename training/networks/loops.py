"""The compiled loops of `sparse.py`, each with its gradient. Every width here is a multiple of `LANES`."""

from florentine.envs.engine.cache import kernel
from florentine.envs.engine.jit import Array, inlined
from florentine.envs.engine.vectors import LANES, Vector, load, splat, store, total, where_positive

ROW, ROLE = range(2)  # of a link


@inlined
def _product(inputs: Array, first: int, weight: Array, lane: int, shift: Vector) -> Vector:
    """Some lanes of `shift + inputs[first:] @ weight`."""
    for column in range(len(weight)):
        shift = shift + splat(inputs[max(first + column, 0)]) * load(weight[column], lane)
    return shift


@inlined
def _add(row: Array, lane: int, vector: Vector) -> None:
    store(row, lane, load(row, lane) + vector)


@inlined
def _product_backward(inputs: Array, first: int, by_weight: Array, lane: int, slope: Vector) -> None:
    for column in range(len(by_weight)):
        _add(by_weight[column], lane, splat(inputs[max(first + column, 0)]) * slope)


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
def pool(start: int, observations: Array, weight: Array, places: Array, sums: Array) -> None:
    for game in range(len(observations)):
        for lane in range(0, sums.shape[1], LANES):
            added = splat(0)
            for row in range(len(places)):
                units = _product(observations[game], start + row * len(weight), weight, lane, load(places[row], lane))
                added = added + where_positive(units, units)
            store(sums[game], lane, added)


@kernel()
def pool_backward(
    start: int, observations: Array, weight: Array, places: Array, slopes: Array, by_weight: Array, by_places: Array
) -> None:
    for game in range(len(observations)):
        for lane in range(0, slopes.shape[1], LANES):
            for row in range(len(places)):
                first = start + row * len(weight)
                units = _product(observations[game], first, weight, lane, load(places[row], lane))
                slope = where_positive(units, load(slopes[game], lane))
                _add(by_places[row], lane, slope)
                _product_backward(observations[game], first, by_weight, lane, slope)


@kernel()
def legal_linear(legal: Array, ends: Array, hidden: Array, weight: Array, bias: Array, logits: Array) -> None:
    for game in range(len(hidden)):
        for index in range(ends[game], ends[game + 1]):
            action, products = legal[index], splat(0)
            for lane in range(0, hidden.shape[1], LANES):
                products = products + load(hidden[game], lane) * load(weight[action], lane)
            logits[game, action] = total(products) + bias[action]


@kernel()
def legal_linear_backward(
    legal: Array,
    ends: Array,
    hidden: Array,
    weight: Array,
    slopes: Array,
    by_hidden: Array,
    by_weight: Array,
    by_bias: Array,
) -> None:
    for game in range(len(hidden)):
        for lane in range(0, hidden.shape[1], LANES):
            units, added = load(hidden[game], lane), splat(0)
            for index in range(ends[game], ends[game + 1]):
                action = legal[index]
                added = added + splat(slopes[game, action]) * load(weight[action], lane)
                _add(by_weight[action], lane, splat(slopes[game, action]) * units)
            store(by_hidden[game], lane, added)
        for index in range(ends[game], ends[game + 1]):
            by_bias[legal[index]] += slopes[game, legal[index]]


@kernel()
def score(
    start: int,
    observations: Array,
    legal: Array,
    ends: Array,
    links: Array,
    link_ends: Array,
    weight: Array,
    shift: Array,
    roles: Array,
    role_bias: Array,
    encoded: Array,
    stamps: Array,
    logits: Array,
) -> None:
    """A row is encoded when a legal action first needs it; `stamps` say for which game and lanes that was."""
    for game in range(len(observations)):
        for lane in range(0, shift.shape[1], LANES):
            stamp = game * shift.shape[1] + lane
            for index in range(ends[game], ends[game + 1]):
                action = legal[index]
                for link in range(link_ends[action], link_ends[action + 1]):
                    row, role = links[link, ROW], links[link, ROLE]
                    if stamps[row] != stamp:
                        first, stamps[row] = start + row * len(weight), stamp
                        units = _product(observations[game], first, weight, lane, load(shift[game], lane))
                        store(encoded[row], 0, where_positive(units, units))
                    logits[game, action] += total(load(encoded[row], 0) * load(roles[role], lane))
                    if lane == 0:
                        logits[game, action] += role_bias[role]


@kernel()
def score_backward(
    start: int,
    observations: Array,
    legal: Array,
    ends: Array,
    links: Array,
    link_ends: Array,
    weight: Array,
    shift: Array,
    roles: Array,
    slopes: Array,
    encoded: Array,
    stamps: Array,
    by_encoded: Array,
    needed: Array,
    by_weight: Array,
    by_shift: Array,
    by_roles: Array,
    by_role_bias: Array,
) -> None:
    for game in range(len(observations)):
        for lane in range(0, shift.shape[1], LANES):
            stamp, count = game * shift.shape[1] + lane, 0
            for index in range(ends[game], ends[game + 1]):
                action = legal[index]
                for link in range(link_ends[action], link_ends[action + 1]):
                    row, role = links[link, ROW], links[link, ROLE]
                    if stamps[row] != stamp:
                        first, stamps[row], needed[count] = start + row * len(weight), stamp, row
                        units = _product(observations[game], first, weight, lane, load(shift[game], lane))
                        store(encoded[row], 0, where_positive(units, units))
                        store(by_encoded[row], 0, splat(0))
                        count += 1
                    _add(by_encoded[row], 0, splat(slopes[game, action]) * load(roles[role], lane))
                    _add(by_roles[role], lane, splat(slopes[game, action]) * load(encoded[row], 0))
                    if lane == 0:
                        by_role_bias[role] += slopes[game, action]
            for index in range(count):
                row = needed[index]
                slope = where_positive(load(encoded[row], 0), load(by_encoded[row], 0))
                _add(by_shift[game], lane, slope)
                _product_backward(observations[game], start + row * len(weight), by_weight, lane, slope)
