"""The RGCN in torch: batches, network, training and export."""
