"""Checksums of what a released game shows, and of what a released bot plays."""

import json
import zlib

from florentine import baselines, envs

BOTS = ["random-v0", "heuristic-v0", "search-v0:4", "pretrained-v0"]


def bot_moves(name, bot):
    """Checksums of a bot's games, played one at a time and in a batch."""
    game = envs.load(name, version=0)
    records = baselines.play_records(game, [bot, "random-v0"], 2, seed=1)
    result = baselines.evaluate(game, bot, "heuristic-v0", 8, seed=1)
    return [[zlib.crc32(json.dumps(record["moves"]).encode()) for record in records], result.mean_score]


def observations(name):
    """A checksum of all that a batch of random games shows."""
    batch, checksum = envs.Batch(envs.load(name, version=0), 16, seed=1, reward="lead"), 0
    step = batch.reset()
    for _ in range(400):
        for array in step:
            checksum = zlib.crc32(array.tobytes(), checksum)
        step = batch.step(batch.random_actions())
    return checksum
