from support import every_game

from florentine import envs
from florentine.envs.records.replaying import positions


@every_game
def test_games_of_other_programs_replay_move_for_move(name, outside_records):
    records = outside_records(name)
    assert records
    for record in records:
        for state, legal in zip(positions(record), record.get("legal", []), strict=False):
            assert sorted(map(state.game.action_name, state.legal_actions())) == legal
        state = envs.replay(record)
        assert state.is_over
        assert state.to_record() == {key: value for key, value in record.items() if key != "legal"}
