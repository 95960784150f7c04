"""A small invented archive, and engines that fail on purpose. Workers import this too."""

import json
import os
import random
from pathlib import Path

from mingshi.default.engine import DefaultEngine

NAMES = ("陈立舟", "林小禾", "孙山樵", "何清远", "白望川")
DEEDS = (
    "青澜海鸥队前锋{}攻入两球，帮助球队获胜。",
    "导演{}的新片今日在云溪市开机。",
    "云溪市人民医院医生{}完成了一台心脏手术。",
    "律師{}表示，案件下月開庭。",
)
FILLER = "今天多云转晴，午后有风，市民出行平稳有序。"


def articles(count, seed=0):
    rng = random.Random(seed)
    for number in range(count):
        deeds = [rng.choice(DEEDS).format(name) for name in rng.sample(NAMES, rng.randrange(3))]
        text = FILLER * rng.randrange(30, 60) + "".join(deeds)
        yield {"id": f"{seed}-{number}", "text": text, "url": number}


def lines(rows):
    return "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows).encode()


class DyingEngine(DefaultEngine):
    """The first process but its maker to reach `step` ends at once, as if it were killed."""

    def __init__(self, step, grave):
        super().__init__()
        self._step, self._grave, self._maker = step, Path(grave), os.getpid()

    def describe(self, sightings):
        self._reach("describe")
        return super().describe(sightings)

    def resolve(self, *arguments):
        self._reach("resolve")
        return super().resolve(*arguments)

    def _reach(self, step):
        if step == self._step and os.getpid() != self._maker:
            try:
                self._grave.touch(exist_ok=False)
            except FileExistsError:
                return
            os._exit(9)
