"""Fit the model of whether the words around a name speak of a firm.

python -m training.business DATA
"""

import numpy as np
from scipy import sparse
from sklearn.linear_model import LogisticRegression

from mingshi.default.features.business import FILENAME, SLOTS, slots_and_values
from mingshi.text.fold import to_codes
from training import manifest
from training.encoder.identities import Identity, firms
from training.people import Split
from training.settings import parse_settings


def _table(chosen: list[Identity]) -> tuple[sparse.csr_array, list[bool]]:
    uses = [(view, True) for firm in chosen for view in firm.mentions]
    uses += [(view, False) for firm in chosen for view in firm.decoys]
    slots, values = zip(*(slots_and_values(to_codes(view)) for view, _ in uses), strict=True)
    bounds = np.cumsum([0, *map(len, slots)], dtype=np.int32)
    parts = np.concatenate(values), np.concatenate(slots).astype(np.int32), bounds
    return sparse.csr_array(parts, (len(uses), SLOTS)), [truth for _, truth in uses]


if __name__ == "__main__":
    data, steps, output = parse_settings(FILENAME, __doc__, steps=300)
    every, held = list(firms(data)), Split(data).for_combination
    model = LogisticRegression(C=6, fit_intercept=False, max_iter=steps)
    model.fit(*_table([firm for firm in every if not held(firm.name)]))
    np.save(output, model.coef_[0].astype(np.float16))
    manifest.record(output)
    print(f"held-out firms: {model.score(*_table([f for f in every if held(f.name)])):.1%}")
