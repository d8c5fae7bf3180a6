"""The RGCN paper's experiments, on the product's graphs, network and training loop."""
