"""Times the usual Python way of doing the job `agnes`. Needs NumPy, SciPy and fastcluster."""

import timeit
from pathlib import Path

import fastcluster
import numpy as np
from scipy.spatial.distance import pdist

COLON = Path(__file__).parents[1] / "www/examples/alon/expression.tsv.gz"

genes = np.loadtxt(COLON, delimiter="\t", skiprows=1, usecols=range(1, 63))
rounds = timeit.repeat(
    lambda: fastcluster.linkage(pdist(genes), "average", preserve_input=False), number=3, repeat=7
)
print(f"{'agnes':<24}{min(rounds) / 3 * 1e6:>14.3f} µs per tree (pdist and fastcluster)")
