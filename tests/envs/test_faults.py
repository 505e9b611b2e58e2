import ast

from support import ROOT, every_game, run_python


@every_game
def test_a_mutated_file_gives_a_clear_error_or_a_valid_game(name):
    # Without the JIT, every index is checked.
    printed = run_python("-W", "error", ROOT / "tests/faults.py", name, 40, NUMBA_DISABLE_JIT="1")
    outcomes = dict(ast.literal_eval(printed))
    assert all(outcomes[f"{kind} refused"] > 10 for kind in ("record", "deal", "components"))
    assert outcomes["components accepted"] > 0


@every_game
def test_a_few_random_games_pass_the_soak(name):
    counts = dict(ast.literal_eval(run_python(ROOT / "tests/soak.py", name, 2, NUMBA_DISABLE_JIT="1")))
    assert (counts["games"], counts["states checked"], counts["moves"] > 60) == (2, 2, True)
