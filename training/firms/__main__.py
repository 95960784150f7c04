"""Fit the models of firms' short names and mine institutions' initialisms.

python -m training.firms DATA
"""

import numpy as np

from mingshi.names import institutions
from mingshi.names.finding import usage as shipped_usage
from mingshi.names.shortening import FILENAME
from training import manifest
from training.firms import initialisms, shortening, usage
from training.firms.pairs import pairs
from training.people import Split
from training.settings import parse_settings

if __name__ == "__main__":
    data, steps, output = parse_settings(FILENAME, __doc__, steps=150)
    manifest.write_table(output.with_name(institutions.FILENAME), initialisms.mine(data))
    known = pairs(data)
    print(shortening.figures(known, steps))
    np.savez_compressed(output, **shortening.fit(known, steps))
    manifest.record(output, split=manifest.NO_SPLIT)
    # Reading the names around short forms needs the package's trades, which --ship replaces.
    trades, usage_file = usage.trades(known), output.with_name(shipped_usage.FILENAME)
    manifest.write_table(usage_file, {"trades": trades, "weights": {}})
    examples, is_held = list(usage.examples(data, known, steps)), Split(data).for_combination
    held = [each for each in examples if is_held(each.firm)]
    print(usage.figures(usage.fit([each for each in examples if not is_held(each.firm)]), held))
    manifest.write_table(usage_file, {"trades": trades, "weights": usage.fit(examples)})
