import os
from pathlib import Path

# Small matrices are slower on several threads. This must come before NumPy is imported.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

# Kernels, servers and matplotlib would otherwise write in the developer's home folder.
for name in (
    "BO_LECTURE_FOLDER",
    "IPYTHONDIR",
    "JUPYTER_CONFIG_DIR",
    "JUPYTER_DATA_DIR",
    "MPLCONFIGDIR",
    "NPM_CONFIG_CACHE",  # JupyterLab asks npm for language servers
    "XDG_CACHE_HOME",
    "XDG_CONFIG_HOME",
    "XDG_DATA_HOME",
):
    folder = Path(__file__).with_name(".home_cache") / name.lower()
    folder.mkdir(parents=True, exist_ok=True)
    os.environ[name] = str(folder)
