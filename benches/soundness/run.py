#!/usr/bin/env python3
"""Checks generated programs against gcc, clang and the sanitizers, and lists each disagreement.

    benches/soundness/run.py --generator smith --count 3000

Read each one with `dissent fuzz --case ID --subject COMPILER`: it is our fault or a bug of theirs.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

DISSENT = Path(__file__).resolve().parents[2] / "target/release/dissent"
BUILDS = (
    "gcc -O0",
    "gcc -O3",
    "clang-22 -O0",
    "clang-22 -O3",
    # `__int128` multiplication under UBSan needs compiler-rt.
    "clang-22 -fsanitize=undefined,address -fno-sanitize-recover=all --rtlib=compiler-rt",
    "clang-22 -fsanitize=memory",
)


def disagreement(case: Path, build: str, flags: list[str]) -> str | None:
    sources = sorted(source.name for source in case.glob("*.c"))
    for argv in ([*build.split(), *flags, "-w", "-pipe", *sources, "-o", "program"], ["./program"]):
        try:
            done = subprocess.run(argv, cwd=case, capture_output=True, timeout=120)
        except subprocess.TimeoutExpired:
            return f"{argv[0]} timed out"
        if done.returncode:
            lines = done.stderr.decode(errors="replace").splitlines()
            return next((line for line in lines if "rror" in line or "WARNING" in line), f"status {done.returncode}")
    return None if done.stdout == (case / "expected.txt").read_bytes() else "wrong output"


def check(case: Path, flags: list[str]) -> bool:
    case_id = min(case.glob("ca*.c")).read_text().split(maxsplit=4)[3]
    problems = [(build, problem) for build in BUILDS if (problem := disagreement(case, build, flags))]
    for build, problem in problems:
        print(f"{case_id}: {' '.join(build.split()[:2])}: {problem}", flush=True)
    (case / "program").unlink(missing_ok=True)
    return not problems


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--generator", required=True)
    parser.add_argument("--count", default="100")
    parser.add_argument("--seed", default="1")
    parser.add_argument("--kilobytes", default="48")
    parser.add_argument("--flags", default="", help="for every build, such as a faster linker's")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    parser.add_argument("--dissent", type=Path, default=DISSENT)
    args = parser.parse_args()

    with tempfile.TemporaryDirectory() as folder:
        options = [f"--{name}={vars(args)[name]}" for name in ("generator", "count", "seed", "kilobytes")]
        subprocess.run([args.dissent.resolve(), "generate", *options, "--out", "cases"], cwd=folder, check=True)
        cases = sorted(Path(folder, "cases").iterdir(), key=lambda case: int(case.name))
        size = sum(source.stat().st_size for case in cases for source in case.glob("*.c"))
        with ThreadPoolExecutor(args.jobs) as pool:
            agreed = sum(pool.map(lambda case: check(case, args.flags.split()), cases))
    print(f"{agreed} of {len(cases)} programs ({size / 1e6:.1f} MB) agree with all {len(BUILDS)} builds")
    sys.exit(agreed != len(cases))


if __name__ == "__main__":
    main()
