"""The gradients of the compiled layers in `baselines.networks.loops`."""

from florentine.baselines.networks.loops import ROLE, ROW, add_to, encode_row, list_columns, product
from florentine.envs.engine.cache import kernel
from florentine.envs.engine.jit import Array, inlined
from florentine.envs.engine.vectors import LANES, Vector, load, splat, store, where_positive


@inlined
def _product_backward(
    inputs: Array, first: int, listed: Array, count: int, by_weight: Array, lane: int, slope: Vector
) -> None:
    for index in range(count):
        add_to(by_weight[listed[index]], lane, splat(inputs[max(first + listed[index], 0)]) * slope)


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
            count = list_columns(seen, first, len(weight), listed)
            for lane in range(0, slopes.shape[1], LANES):
                units = product(seen, first, listed, count, weight, lane, load(places[row], lane))
                slope = where_positive(units, load(slopes[game], lane))
                add_to(by_places[row], lane, slope)
                _product_backward(seen, first, listed, count, by_weight, lane, slope)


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
                add_to(by_weight[action], lane, splat(slopes[game, action]) * units)
            store(by_hidden[game], lane, added)
        for index in range(ends[game], ends[game + 1]):
            by_bias[legal[index]] += slopes[game, legal[index]]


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
                    counts[row] = encode_row(
                        seen, start + row * len(weight), listed[row], weight, shift[game], encoded[row]
                    )
                for lane in range(0, shift.shape[1], LANES):
                    add_to(by_encoded[row], lane, slope * load(roles[role], lane))
                    add_to(by_roles[role], lane, slope * load(encoded[row], lane))
                by_role_bias[role] += slopes[game, action]
        for row in range(len(games) * is_linked):
            for lane in range(0, shift.shape[1] * (games[row] == game), LANES):
                slope = where_positive(load(encoded[row], lane), load(by_encoded[row], lane))
                store(by_encoded[row], lane, splat(0))
                add_to(by_shift[game], lane, slope)
                _product_backward(seen, start + row * len(weight), listed[row], counts[row], by_weight, lane, slope)
