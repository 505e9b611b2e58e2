"""Playing through text: prompts, reading answers, and the bot that joins them."""
