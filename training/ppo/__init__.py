"""PPO with one policy in many seats."""
