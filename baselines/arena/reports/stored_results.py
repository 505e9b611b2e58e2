"""Reading back what `evaluate`, `compare`, `tournament` and `score` print with `--json`."""

from florentine.baselines.arena.measures.comparison import Comparison
from florentine.baselines.arena.measures.evaluation import Evaluation
from florentine.baselines.arena.measures.parsing import build
from florentine.baselines.arena.measures.results import RESULT_FORMAT
from florentine.baselines.arena.measures.scores import Score
from florentine.baselines.arena.measures.tournaments import Tournament
from florentine.envs.util.files import PathLike
from florentine.envs.util.parsed import read_json

# Each kind of result, by a key that only it has.
KINDS = {"ratings": Tournament, "difference": Comparison, "win_share_by_seat": Evaluation, "suite": Score}


def read_result(path: PathLike) -> Evaluation | Comparison | Tournament | Score:
    """Earlier formats lack only fields that have defaults. A file without a format number is one of release 0.1."""
    whole = read_json(path)
    entries = whole.fields()
    if "format" in entries:
        entries["format"].check_format(RESULT_FORMAT)
    for key, kind in KINDS.items():
        if key in entries:
            return build(kind, whole)
    whole.fail("is not the --json output of evaluate, compare, tournament or score")
