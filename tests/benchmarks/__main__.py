import argparse

from tests.benchmarks import fidelity

PARTS = {
    part.__name__: part
    for part in (
        fidelity.fidelity,
        fidelity.unseen,
        fidelity.truth,
        fidelity.intervals,
        fidelity.smaller,
    )
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Run Prospex beside its peers.")
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(PARTS)}; default: all")
    for name in parser.parse_args().parts or PARTS:
        print(f"\n{name}: {PARTS[name].__doc__}", flush=True)
        print(PARTS[name]().round(3).to_string(), flush=True)
