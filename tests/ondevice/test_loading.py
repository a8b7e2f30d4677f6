import json
import shutil
import subprocess
import sys

import pytest

from earlybell import Detector, ModelError
from earlybell.bundle import BUNDLED, CONFIG, NETWORK, TOKENIZER, WORDS, config_id


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(BUNDLED, tmp_path / "model")


def rewrite(folder, *, renew_id=True, **changes):
    config = {**json.loads((folder / CONFIG).read_text()), **changes}
    if renew_id:
        config["id"] = config_id(config)
    (folder / CONFIG).write_text(json.dumps(config))


@pytest.mark.parametrize("name", [CONFIG, NETWORK, TOKENIZER, WORDS])
def test_a_cut_or_missing_file_is_refused_by_name(folder, name):
    (folder / name).write_bytes((folder / name).read_bytes()[:-20])
    with pytest.raises(ModelError, match=f"{name} is damaged"):
        Detector(folder)
    (folder / name).unlink()
    with pytest.raises(ModelError, match=f"Cannot read .*{name}"):
        Detector(folder)


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"format": 99}, "format 99"),
        ({"signs": ["secrecy"]}, "other signs"),
        ({"offsets": [0] * 31, "renew_id": False}, "do not match its id"),
        ({"references": {"hello": [1] * 31}}, "wrong answers on this processor"),
    ],
)
def test_a_mismatched_model_is_refused_with_the_cause(folder, changes, cause):
    rewrite(folder, **changes)
    with pytest.raises(ModelError, match=cause):
        Detector(folder)


def test_the_library_needs_no_heavy_package_and_turns_telemetry_off():
    code = (
        "import os, sys, earlybell; earlybell.Detector().conversation('a').add('b', 'hi');"
        "print(os.environ['ORT_DISABLE_TELEMETRY'], {'torch', 'flask', 'click'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "1 set()"
