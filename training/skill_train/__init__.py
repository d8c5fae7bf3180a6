"""Offline training: corpus, graphs, torch, ONNX, baselines and evaluation."""
