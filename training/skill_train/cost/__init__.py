"""Time and memory: collecting traces, the three trace models, baselines and export."""
