"""With an instance file, the claims about the paper's one instance hold or are refuted."""

import json
import math
import shutil
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import Mock

import numpy as np
import yaml

from learning_dynamics import experiment

ROOT = Path(__file__).parents[2]


def numbers(pair):
    """What an author would print for this instance."""
    gd, muon = pair["GD"].marked_modes, [n for step, n in pair["Muon"].marked_modes.items() if step >= 100]
    clocks = {
        f"run.{name.lower()}-clocks": {
            f"degree{r}": ">1200" if clock == math.inf else int(clock) for r, clock in run.clocks.items()
        }
        for name, run in pair.items()
    }
    return clocks | {
        "run.ratios": {
            f"{n.lower()}_degree2": f"{run.sectors['ratio'].max():.3f}" for n, run in pair.items()
        },
        "run.gd-modes": {"initial": gd[0], "most_after_850": max(n for step, n in gd.items() if step > 850)},
        "run.muon-modes": {"fewest_from_100": min(muon), "most_from_100": max(muon)},
        "run.separation": {"muon_less_gd": min(muon) - max(n for step, n in gd.items() if step > 850)},
    }


def test_own_numbers_hold_and_the_papers_are_refuted(tmp_path):
    # Small learning rates keep every ratio below one, and leave GD's last clock censored.
    protocol = experiment.Protocol(
        gd_learning_rate=0.002, muon_learning_rate=1e-4, muon_other_learning_rate=0.002
    )
    instance = experiment.draw_instance(
        np.random.default_rng(0), experiment.Sizes(dimension=12, probe_samples=256)
    )
    own = numbers(experiment.replay(instance, protocol))
    assert own["run.gd-clocks"]["degree4"] == ">1200"

    shipped = yaml.safe_load((ROOT / "claims/three_layer/experiment.yaml").read_text(encoding="utf-8"))[
        "claims"
    ]
    keys = ("id", "status", "statement", "reported", "check")
    papers = [{key: claim[key] for key in keys} for claim in shipped if claim["id"] in own]
    ours = [claim | {"id": f"own.{claim['id']}", "reported": own[claim["id"]]} for claim in papers]
    folder = tmp_path / "claims/three_layer"
    folder.mkdir(parents=True)
    (folder / "experiment.yaml").write_text(yaml.safe_dump({"claims": papers + ours}), encoding="utf-8")
    experiment.save_instance(folder / "instance.npz", instance, protocol)
    shutil.copytree(ROOT / "checks", tmp_path / "checks")

    command = [sys.executable, "-m", "ledger", "verify", "--jobs", "1"]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, check=False)
    assert result.returncode == 1, result.stderr
    claims = json.loads((tmp_path / "reports/ledger.json").read_bytes())["claims"]
    expected = dict.fromkeys(own, "refuted") | {f"own.{name}": "holds" for name in own}
    assert {claim["id"]: claim["verdict"] for claim in claims} == expected


def test_a_number_that_rounding_changes_is_not_refuted(monkeypatch):
    monkeypatch.syspath_prepend(ROOT)
    from checks.three_layer.experiment import instance

    pair, twin = ({"Muon": SimpleNamespace(clocks={2: 80, 3: 120, 4: last})} for last in (150, 140))
    own = SimpleNamespace(protocol=experiment.Protocol(), pair=pair, twin=twin)
    monkeypatch.setattr(instance, "published", lambda: own)
    ev = Mock()
    instance.muon_clocks(ev)
    assert [call.args for call in ev.reproduces.call_args_list] == [("degree2", 80), ("degree3", 120)]
    ev.inconclusive.assert_called_once_with("Rounding alone changes degree4 (150 or 140) on this instance.")
