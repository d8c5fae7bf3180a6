"""Text to the syntax of its live code: macros, declarations, names and positions."""
