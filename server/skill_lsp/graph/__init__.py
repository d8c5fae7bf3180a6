"""Syntax to program graph: the one builder, used in training and in serving."""
