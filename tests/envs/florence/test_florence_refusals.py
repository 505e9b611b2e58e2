import functools
import operator

import pytest
from florence.florence_positions import DEAL, deal, packaged_components

from florentine import envs


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"brags": ["row"] * 9}, r"brags holds 'row' 9 times"),
        ({"carriages": [1, 1, 2]}, "carriages must hold different numbers"),
        ({"carriages": [1, 2, 3]}, "destinations must end with the carriages' locations"),
        ({"destinations": [0, 3, 8, 4, 6, 7, 1, 2, 9]}, r"destinations\[0\] must be a whole number from 1 to 9"),
        ({"time": [2] * 8}, "time must hold different numbers"),
        ({"schemes": ["123", "123"]}, "schemes holds '123' 2 times"),
        ({"schemes": ["123", "124"]}, "unknown scheme '124'"),
        ({"schemes": ["123"]}, "schemes must hold 2 items"),
        ({"scandals": {**DEAL["scandals"], "cosimo": ["loan"] * 20}}, "unknown scandal 'loan'"),
        ({"scandals": {**DEAL["scandals"], "giovanni": ["loan"] * 20}}, "holds 'loan' 20 times"),
        ({"scandals": {"cosimo": DEAL["scandals"]["cosimo"]}}, "lacks the entry 'contessina'"),
    ],
)
def test_a_wrong_deal_is_refused(changes, cause):
    with pytest.raises(envs.FlorentineError, match=cause):
        envs.load("florence", 2).new_state(deal=deal(**changes))


@pytest.mark.parametrize(
    ("path", "value", "cause"),
    [
        ("board.route", [1, 5, 2, 3, 6, 9, 8, 7, 7], "different numbers"),
        ("board.queue_size.4", 7, "from 1 to 6"),
        ("pay.cosimo", [[7, 6, 5, 4, 3, 2, 1]] * 3, "1 to 6 items"),
        ("pay.giovanni", [[5, 12, 20]] * 3, "best offer first"),
        ("pay.offer_time", [13, 2, 1], "from 0 to 12"),
        ("pay.prime", [1, 2], "3 items"),
        ("tiles.row", {"rows": 3}, "did you mean 'row'"),
        ("tiles.pairs.pairs", -1, "from 0 to 20"),
        ("schemes.locations", [[1, 2, 3]] * 4, "5 to 20 items"),
        ("schemes.locations", [[1, 2, 3], [3, 2, 1]] * 3, "repeats an earlier scheme"),
        ("scandals.cosimo.shortcut.copies", 16, "at most 30"),
        ("scandals.cosimo.shortcut.steps", 0, "from 1 to 12"),
        ("scandals.contessina.boast.points", {"row": 2}, "unknown entry 'row'"),
        ("scandals.giovanni.loan", {"copies": 5, "time": 0}, "lacks the entry 'gain'"),
    ],
)
def test_wrong_components_are_refused_by_name(path, value, cause):
    components = packaged_components()
    *tables, key = path.split(".")
    functools.reduce(operator.getitem, tables, components)[key] = value
    with pytest.raises(envs.FlorentineError, match=cause) as refusal:
        envs.load("florence", components=components)
    assert ".".join(path.split(".")[:2]) in str(refusal.value)
