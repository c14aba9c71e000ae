import argparse
import os
import platform

from tests.benchmarks import (
    accuracy,
    browser,
    building,
    fidelity,
    groups,
    inference,
    interfaces,
    packs,
    privacy,
    response,
    risk,
    serving,
)

GROUPS = {
    "faithful": [
        fidelity.fidelity,
        fidelity.unseen,
        risk.risk,
        risk.thresholds,
        fidelity.truth,
        accuracy.accuracy,
        accuracy.intervals,
        accuracy.what_ifs,
        response.effects,
        response.records,
        response.typed,
        packs.curves,
        fidelity.smaller,
    ],
    "private": [privacy.privacy, privacy.subtraction, privacy.repeats],
    "speed": [
        inference.surrogates,
        inference.networks,
        inference.clicks,
        groups.groups,
        browser.browser,
        interfaces.interfaces,
        building.builds,
        building.install,
        building.folders,
        serving.load,
        serving.memory,
    ],
}
PARTS = GROUPS | {part.__name__: [part] for parts in GROUPS.values() for part in parts}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Run Prospex beside its peers.")
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(PARTS)}; default: all")
    names = parser.parse_args().parts or GROUPS
    if stray := set(names) - set(PARTS):
        parser.error(f"there is no part {stray.pop()}")
    print(f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}")
    for part in (part for name in names for part in PARTS[name]):
        print(f"\n{part.__name__}: {part.__doc__}", flush=True)
        print(part().round(3).to_string(), flush=True)
