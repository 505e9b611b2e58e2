"""The compiled loops of `sparse.py`, each with its gradient. Every width here is a multiple of `LANES`."""

from florentine.envs.engine.cache import kernel
from florentine.envs.engine.jit import Array, inlined
from florentine.envs.engine.vectors import LANES, Vector, load, splat, store, total, where_positive

NARROW = 12  # so few columns stay listed, all of them, since a loop of a fixed length is faster
ROW, ROLE = range(2)  # of a link


@inlined
def _list_columns(inputs: Array, first: int, columns: int, listed: Array) -> int:
    """List the columns of a row that are not 0, which are few, and return how many they are."""
    if columns <= NARROW:
        return columns
    count = 0
    for column in range(columns):  # without a branch, which would be mispredicted
        listed[max(count, 0)] = column
        count += inputs[max(first + column, 0)] != 0
    return count


@inlined
def _product(inputs: Array, first: int, listed: Array, count: int, weight: Array, lane: int, shift: Vector) -> Vector:
    """Some lanes of `shift + inputs[first:] @ weight`."""
    for index in range(count):
        shift = shift + splat(inputs[max(first + listed[index], 0)]) * load(weight[listed[index]], lane)
    return shift


@inlined
def _add(row: Array, lane: int, vector: Vector) -> None:
    store(row, lane, load(row, lane) + vector)


@inlined
def _product_backward(
    inputs: Array, first: int, listed: Array, count: int, by_weight: Array, lane: int, slope: Vector
) -> None:
    for index in range(count):
        _add(by_weight[listed[index]], lane, splat(inputs[max(first + listed[index], 0)]) * slope)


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
            count = _list_columns(seen, first, len(weight), listed)
            for lane in range(0, sums.shape[1], LANES):
                units = _product(seen, first, listed, count, weight, lane, load(places[row], lane))
                _add(sums[game], lane, where_positive(units, units))


@kernel()
def pool_backward(
    start: int,
    observations: Array,
    listed: Array,
    weight: Array,
    places: Array,
    slopes: Array,
    by_weight: Array,
    by_places: Array,
) -> None:
    for game in range(len(observations)):
        for row in range(len(places)):
            seen, first = observations[game], start + row * len(weight)
            count = _list_columns(seen, first, len(weight), listed)
            for lane in range(0, slopes.shape[1], LANES):
                units = _product(seen, first, listed, count, weight, lane, load(places[row], lane))
                slope = where_positive(units, load(slopes[game], lane))
                _add(by_places[row], lane, slope)
                _product_backward(seen, first, listed, count, by_weight, lane, slope)


@kernel()
def legal_linear(legal: Array, ends: Array, hidden: Array, weight: Array, bias: Array, logits: Array) -> None:
    for game in range(len(hidden)):
        for index in range(ends[game], ends[game + 1]):
            action = legal[index]
            logits[game, action] = _dot(hidden[game], weight[action]) + bias[action]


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


@inlined
def _encode(seen: Array, first: int, listed: Array, weight: Array, shift: Array, encoded: Array) -> int:
    """Fill `encoded` with `relu(shift + seen[first:] @ weight)`, and return how many columns are listed."""
    count = _list_columns(seen, first, len(weight), listed)
    for lane in range(0, len(shift), LANES):
        units = _product(seen, first, listed, count, weight, lane, load(shift, lane))
        store(encoded, lane, where_positive(units, units))
    return count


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
                    _encode(
                        observations[game], start + row * len(weight), listed[row], weight, shift[game], encoded[row]
                    )
                logits[game, action] += _dot(encoded[row], roles[role]) + role_bias[role]


@kernel()
def score_backward(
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
    slopes: Array,
    encoded: Array,
    games: Array,
    by_encoded: Array,
    counts: Array,
    by_weight: Array,
    by_shift: Array,
    by_roles: Array,
    by_role_bias: Array,
) -> None:
    for game in range(len(observations)):
        seen, is_linked = observations[game], False
        for index in range(ends[game], ends[game + 1]):
            action = legal[index]
            for link in range(link_ends[action], link_ends[action + 1]):
                row, role, slope = links[link, ROW], links[link, ROLE], splat(slopes[game, action])
                if games[row] != game:
                    games[row], is_linked = game, True
                    counts[row] = _encode(
                        seen, start + row * len(weight), listed[row], weight, shift[game], encoded[row]
                    )
                for lane in range(0, shift.shape[1], LANES):
                    _add(by_encoded[row], lane, slope * load(roles[role], lane))
                    _add(by_roles[role], lane, slope * load(encoded[row], lane))
                by_role_bias[role] += slopes[game, action]
        for row in range(len(games) * is_linked):
            for lane in range(0, shift.shape[1] * (games[row] == game), LANES):
                slope = where_positive(load(encoded[row], lane), load(by_encoded[row], lane))
                store(by_encoded[row], lane, splat(0))
                _add(by_shift[game], lane, slope)
                _product_backward(seen, start + row * len(weight), listed[row], counts[row], by_weight, lane, slope)
