"""Figures on unseen authors, beside baselines on the same folds."""
