"""Writes tests/fixtures/concordance.json: scikit-survival's measures of the data in cox.json."""

import json
from pathlib import Path

import numpy as np
from sksurv import metrics
from sksurv.util import Surv

FIXTURES = Path("tests/fixtures")


def main() -> None:
    data = json.loads((FIXTURES / "cox.json").read_text())
    events, risks, horizon = np.array(data["events"]), np.array(data["risks"]), data["horizon"]
    # We and R take a patient censored on the day of an event to have outlasted it. scikit-survival
    # does so in its pairs but not in its weights, so it is told by a slightly later time.
    times = np.array(data["times"]) + 0.01 * ~events
    outcome = Surv.from_arrays(events, times)
    free = 1 / (1 + np.exp(risks))
    expected = {
        "harrell": metrics.concordance_index_censored(events, times, risks)[0],
        "uno": metrics.concordance_index_ipcw(outcome, outcome, risks, tau=horizon)[0],
        "auc": metrics.cumulative_dynamic_auc(outcome, outcome, risks, [horizon])[0][0],
        "brier": metrics.brier_score(outcome, outcome, free, [horizon])[1][0],
    }
    (FIXTURES / "concordance.json").write_text(json.dumps(expected))


if __name__ == "__main__":
    main()
