import tomllib

import pytest
from conftest import ROOT
from packaging.requirements import Requirement


@pytest.mark.parametrize(
    ("machine", "allowed"), [("x86_64", ["0.62.1"]), ("arm64", ["0.62.1", "0.63"])]
)
def test_an_intel_mac_gets_the_last_numba_that_has_a_wheel_for_it(machine, allowed):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    mac, versions = {"sys_platform": "darwin", "platform_machine": machine}, ["0.62.1", "0.63"]
    for need in map(Requirement, project["dependencies"]):
        if need.name == "numba" and (not need.marker or need.marker.evaluate(mac)):
            versions = list(need.specifier.filter(versions))
    assert versions == allowed
