"""Everything that has a budget, in one run: `python -m benchmarks`."""

import subprocess
import sys

for part in ("demos", "loading", "commands"):
    subprocess.run([sys.executable, "-m", f"benchmarks.{part}"], check=False)
    print(flush=True)
