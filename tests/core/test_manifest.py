import hashlib

import pytest

from mingshi import MingshiError
from mingshi.weights import MANIFEST, WEIGHTS, check_features, manifest


def test_the_manifest_lists_every_file_with_its_hash():
    files = {
        path.name: hashlib.sha256(path.read_bytes()).hexdigest()
        for path in WEIGHTS.iterdir()
        if path.is_file() and path.name not in (MANIFEST, "__init__.py")
    }
    assert {name: each["sha256"] for name, each in manifest().items()} == files


def test_weights_that_expect_other_features_are_refused():
    with pytest.raises(MingshiError, match="manifest"):
        check_features("employers.npz", {"same": ["equal"]})
