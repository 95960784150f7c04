"""The numbers that the paper does not give. `training.template.fit` writes them."""

from dataclasses import dataclass

import orjson

from mingshi.weights import WEIGHTS

PARAMETERS_FILE = WEIGHTS / "template.json"


@dataclass(frozen=True)
class Parameters:
    weights: list[float]  # Of the levels K, G, D and O.
    penalty: float
    threshold: float
    out_penalty: float
    out_threshold: float
    name_odds: list[float]  # The coefficients of `confidence.name_signs`.
    link_odds: list[float]  # Those of `confidence.link_signs`.


def variant_name(*, cilin: bool, distance: bool, cosine: bool) -> str:
    options = {"cilin": cilin, "distance": distance, "cosine": cosine}
    return "+".join(option for option, chosen in options.items() if chosen) or "published"


def read_parameters(variant: str) -> Parameters:
    return Parameters(**orjson.loads(PARAMETERS_FILE.read_bytes())[variant])
