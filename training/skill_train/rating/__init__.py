"""The shipped model: what it is trained to predict, and how it is calibrated."""
