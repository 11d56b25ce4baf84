"""Prints the sizes in tests/engine/planning.rs, by pmvalsampsize 0.2.1 from PyPI."""

import math
from statistics import NormalDist

from pmvalsampsize.pmvalsampsize import pmvalsampsize

for prevalence, auc in [(0.018, 0.8), (0.3, 0.9), (0.5, 0.7)]:
    # The mean log odds of the patients without the event, in a model that is calibrated.
    mean = math.log(prevalence / (1 - prevalence)) - NormalDist().inv_cdf(auc) ** 2
    sizes = pmvalsampsize(
        "b", prevalence=prevalence, cstatistic=auc, lpcstat=mean, tolerance=0.01, noprint=True
    )
    print(prevalence, auc, sizes["results_table"])
