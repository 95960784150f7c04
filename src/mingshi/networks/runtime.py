"""Open a shipped network."""

import os
from functools import cache
from typing import Any

from mingshi.weights import WEIGHTS


@cache
def open_network(filename: str) -> Any:
    # onnxruntime sends telemetry unless told otherwise, before and after its import.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    # Inputs are short, so cores serve better as separate jobs.
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.enable_mem_pattern = False
    return onnxruntime.InferenceSession(
        str(WEIGHTS / filename), options, providers=["CPUExecutionProvider"]
    )
