#!/usr/bin/env python3
"""Checks generated programs against gcc, clang and the sanitizers, and lists each disagreement.

    benches/soundness/run.py --generator smith --count 3000

Read each one with `dissent fuzz --case ID --subject COMPILER`: it is our fault or a bug of theirs.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

DISSENT = Path(__file__).resolve().parents[2] / "target/release/dissent"
BATCH = 30
BUILDS = (
    "gcc -O0",
    "gcc -O3",
    "clang-22 -O0",
    "clang-22 -O3",
    # `__int128` multiplication under UBSan needs compiler-rt, and stripping would merge the programs' globals.
    "clang-22 -fsanitize=undefined,address -fno-sanitize-recover=all --rtlib=compiler-rt "
    "-fno-sanitize-address-globals-dead-stripping",
    "clang-22 -fsanitize=memory",
)


def attempt(argv: list[str], folder: Path) -> bytes | str:
    """What the command printed, or else what went wrong."""
    try:
        done = subprocess.run(argv, cwd=folder, capture_output=True, timeout=300)
    except subprocess.TimeoutExpired:
        return f"{argv[0]} timed out"
    lines = done.stderr.decode(errors="replace").splitlines()
    complaint = next((line for line in lines if "rror" in line or "WARNING" in line), f"status {done.returncode}")
    return complaint if done.returncode else done.stdout


def compile_apart(case: Path, build: list[str]) -> str | None:
    """Leaves whole.o, whose only global is the program's `main` under a name of its own."""
    sources, entry = sorted(case.glob("*.c")), f"main_{case.name}"
    steps = [[*build, "-w", "-pipe", "-c", source.name] for source in sources]
    steps.append(["ld", "-r", *(f"{source.stem}.o" for source in sources), "-o", "whole.o"])
    steps.append(["objcopy", f"--redefine-sym=main={entry}", f"--keep-global-symbol={entry}", "whole.o"])
    return next((result for step in steps if isinstance(result := attempt(step, case), str)), None)


def disagreements(cases: list[Path], build: list[str]) -> dict[Path, str]:
    """A link takes longer than a small program's build, so the programs share one, and run apart."""
    problems = {case: problem for case in cases if (problem := compile_apart(case, build))}
    built, home = [case for case in cases if case not in problems], cases[0]
    seeds = [case.name for case in built]
    branches = "".join(f"int main_{seed}(void); if (n == {seed}) return main_{seed}();" for seed in seeds)
    chooser = f"long atol(const char *); int main(int c, char **v) {{ long n = atol(v[1]); {branches} return 1; }}"
    (home / "chooser").write_text(chooser)
    objects = [case / "whole.o" for case in built]
    subprocess.run([*build, "-w", *objects, "-xc", "chooser", "-o", "all"], cwd=home, check=True)
    for case in built:
        output = attempt(["./all", case.name], home)
        if output != (case / "expected.txt").read_bytes():
            problems[case] = output if isinstance(output, str) else "wrong output"
    return problems


def count_agreeing(cases: list[Path], builds: list[str]) -> int:
    failed: set[Path] = set()
    for build in builds:
        for case, problem in disagreements(cases, build.split()).items():
            case_id = min(case.glob("ca*.c")).read_text().split(maxsplit=4)[3]
            print(f"{case_id}: {' '.join(build.split()[:2])}: {problem}", flush=True)
            failed.add(case)
    for case in cases:
        shutil.rmtree(case)
    return len(cases) - len(failed)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--generator", required=True)
    parser.add_argument("--count", default="100")
    parser.add_argument("--seed", default="1")
    parser.add_argument("--kilobytes", default="48")
    parser.add_argument("--only", default="", help="the builds whose command holds this text")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    parser.add_argument("--dissent", type=Path, default=DISSENT)
    args = parser.parse_args()
    builds = [build for build in BUILDS if args.only in build]
    if not builds:
        parser.error(f"no build holds {args.only}")

    with tempfile.TemporaryDirectory() as folder:
        options = [f"--{name}={vars(args)[name]}" for name in ("generator", "count", "seed", "kilobytes")]
        subprocess.run([args.dissent.resolve(), "generate", *options, "--out", "cases"], cwd=folder, check=True)
        cases = sorted(Path(folder, "cases").iterdir(), key=lambda case: int(case.name))
        size = sum(source.stat().st_size for case in cases for source in case.glob("*.c"))
        with ThreadPoolExecutor(args.jobs) as pool:
            batches = [cases[at : at + BATCH] for at in range(0, len(cases), BATCH)]
            agreed = sum(pool.map(lambda batch: count_agreeing(batch, builds), batches))
    print(f"{agreed} of {len(cases)} programs ({size / 1e6:.1f} MB) agree with all {len(builds)} builds")
    sys.exit(agreed != len(cases))


if __name__ == "__main__":
    main()
