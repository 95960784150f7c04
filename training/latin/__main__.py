"""Build the tables of sounds and of English phrases, and the screen for personal names.

python -m training.latin DATA
"""

import numpy as np

from mingshi.facts.english import glossary as english
from mingshi.names.latin import sounds as latin
from mingshi.names.latin.screen import FILENAME as SCREEN
from training import manifest
from training.latin import glossary, screen, sounds
from training.settings import parse_settings

if __name__ == "__main__":
    data, steps, output = parse_settings(SCREEN, __doc__, steps=6)
    manifest.write_table(output.with_name(latin.FILENAME), sounds.build())
    np.savez_compressed(output, weights=screen.build(data, steps))
    manifest.record(output, split=manifest.NO_SPLIT)
    manifest.write_table(output.with_name(english.FILENAME), glossary.build(data))
