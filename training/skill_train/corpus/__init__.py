"""From a manifest of files to cached graphs, split by author."""
