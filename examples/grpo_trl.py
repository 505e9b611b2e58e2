"""Trains a chat model with TRL: first on a packaged bot's moves, then with GRPO on a packaged network's opinion.

python examples/grpo_trl.py medici HuggingFaceTB/SmolLM2-135M-Instruct --out runs/chat
"""

import argparse
import os
from collections.abc import Callable, Iterable
from pathlib import Path

os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")  # or TRL reports each trainer to the hub
# TRL refuses several GPUs in one process, so this keeps to the first.
os.environ["CUDA_VISIBLE_DEVICES"] = os.environ.get("CUDA_VISIBLE_DEVICES", "0").partition(",")[0]

import torch
from datasets import Dataset
from transformers import AutoModelForCausalLM, AutoTokenizer, set_seed
from trl import GRPOConfig, GRPOTrainer, SFTConfig, SFTTrainer

from florentine import baselines, envs

SHORT = {"rules": False, "last": 10}  # training and play must use the same form of prompt
ANSWER_TOKENS = 16  # enough for a `Move:` line; raise it for a model that is to reason
REFUSED = -1.0  # the reward for an answer that gives no legal move

parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
parser.add_argument("game")
parser.add_argument("model", help="a chat model's folder, or its name on the Hugging Face hub")
parser.add_argument(
    "--out", type=lambda text: Path(text).expanduser(), required=True, help="a new folder for the trained model"
)
parser.add_argument("--players", type=int, default=4)
parser.add_argument("--teacher", default="pretrained", help="the bot whose games are learned (default: pretrained)")
parser.add_argument("--records", type=int, default=50, help="its games, for each of the two stages (default: 50)")
parser.add_argument("--sft-steps", type=int, default=500)
parser.add_argument("--grpo-steps", type=int, default=500)
parser.add_argument("--batch", type=int, default=8, help="answers in a step; in GRPO, all to one prompt (default: 8)")
parser.add_argument("--against", default="random")
parser.add_argument("--games", type=int, default=40, help="to evaluate on (default: 40)")
parser.add_argument("--seed", type=int, default=0)


def chat(role: str, text: str) -> list[dict[str, str]]:
    return [{"role": role, "content": text}]


def settings(options: argparse.Namespace, steps: int) -> dict:
    """What both trainers are told."""
    return {
        "output_dir": str(options.out),
        "max_steps": steps,
        "per_device_train_batch_size": options.batch,
        "bf16": torch.cuda.is_available() and torch.cuda.is_bf16_supported(including_emulation=False),
        "logging_steps": 1,
        "save_strategy": "no",
        "report_to": "none",
        "seed": options.seed,
    }


def imitate(model, tokenizer, records: Iterable[dict], options: argparse.Namespace) -> None:
    """Supervised training. The loss covers only the answer."""
    rows = [
        {"prompt": chat("user", row["prompt"]), "completion": chat("assistant", row["completion"])}
        for row in baselines.records_to_prompts(records, **SHORT)
    ]
    # TRL's usual `max_length` would cut the answer off a long prompt.
    config = SFTConfig(**settings(options, options.sft_steps), learning_rate=1e-4, max_length=None)
    SFTTrainer(model, config, train_dataset=Dataset.from_list(rows), processing_class=tokenizer).train()


def decisions(game: envs.Game, records: Iterable[dict]) -> Iterable[envs.State]:
    for record in records:
        state = game.new_state(deal=record["deal"])
        for _, move in record["moves"]:
            yield state.clone()
            state.apply(move)


def reward(judge, state: envs.State, answer: str) -> float:
    """The judge's probability of the move, as a share of that of its favourite."""
    try:
        action = baselines.read_move(state, answer)
    except envs.FlorentineError:
        return REFUSED
    probabilities, _ = judge.assess(state)
    return float(probabilities[action] / probabilities.max())


def reinforce(model, tokenizer, states: list[envs.State], judge, options: argparse.Namespace) -> None:
    def opinion(completions: list, position: list[int], **_) -> list[float]:
        answers = [completion[0]["content"] for completion in completions]
        return [reward(judge, states[number], answer) for number, answer in zip(position, answers, strict=True)]

    # A dataset cannot hold a state, so each row has the number of its own, which TRL passes to the reward.
    rows = [
        {"prompt": chat("user", baselines.prompt(state, **SHORT)), "position": number}
        for number, state in enumerate(states)
    ]
    config = GRPOConfig(
        **settings(options, options.grpo_steps), num_generations=options.batch, max_completion_length=ANSWER_TOKENS
    )
    GRPOTrainer(model, opinion, config, train_dataset=Dataset.from_list(rows), processing_class=tokenizer).train()


def asker(model, tokenizer) -> Callable[[str], str]:
    model.eval()

    def ask(prompt: str) -> str:
        inputs = tokenizer.apply_chat_template(
            chat("user", prompt), add_generation_prompt=True, return_dict=True, return_tensors="pt"
        ).to(model.device)
        [tokens] = model.generate(**inputs, max_new_tokens=ANSWER_TOKENS, do_sample=False, use_cache=True)
        return tokenizer.decode(tokens[inputs["input_ids"].shape[1] :], skip_special_tokens=True)

    return ask


def main() -> None:
    options = parser.parse_args()
    if options.out.exists():
        parser.error(f"{options.out} already exists")
    if options.batch < 2 or options.games < 1:
        parser.error("GRPO needs a --batch of 2 or more, and the evaluation 1 or more --games")
    try:  # before any training is spent on a slip
        game = envs.load(options.game, options.players)
        judge, rival = baselines.load_bot("pretrained", game), baselines.load_bot(options.against, game)
        records = list(baselines.play_records(game, options.teacher, 2 * options.records, options.seed))
        tokenizer = AutoTokenizer.from_pretrained(options.model)
        model = AutoModelForCausalLM.from_pretrained(options.model, dtype=torch.float32)
    except (envs.FlorentineError, OSError) as error:
        parser.error(str(error))

    set_seed(options.seed)
    if options.sft_steps > 0:
        imitate(model, tokenizer, records[: options.records], options)
    if options.grpo_steps > 0:
        reinforce(model, tokenizer, list(decisions(game, records[options.records :])), judge, options)
    model.save_pretrained(options.out)
    tokenizer.save_pretrained(options.out)

    bot = baselines.TextBot(asker(model, tokenizer), "trl", tries=1, **SHORT)
    # Another seed, so that these are not the deals that it was trained on.
    print(baselines.evaluate(game, bot, rival, options.games, options.seed + 1, on_error="random"))


if __name__ == "__main__":
    main()
