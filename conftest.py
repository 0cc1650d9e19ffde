import os

# Small matrices are slower on several threads. This must come before NumPy is imported.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
