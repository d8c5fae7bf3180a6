import os

# The tests' tensors are tiny, and thread pools that spin make them crawl on a busy machine.
os.environ.setdefault("OMP_NUM_THREADS", "1")
