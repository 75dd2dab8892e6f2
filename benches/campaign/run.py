#!/usr/bin/env python3
"""Times `dissent fuzz` beside the usual Csmith pipeline, on one subject, and prints the ratios.

    benches/campaign/run.py --subject badc-0.4.7 --levels=-O0,-O --seconds 30

The pipeline builds each Csmith program with gcc -O0, skips it unless it ends within a second, and
then builds and runs it with the subject at each level. Tokens a byte come from a sample of each
tool's programs. `dissent` starts from --findings, or else from an empty store.
"""

import argparse
import itertools
import json
import os
import re
import subprocess
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

DISSENT = Path(__file__).resolve().parents[2] / "target/release/dissent"
# The bounds of badc's own nightly campaign.
CSMITH = (
    "csmith --concise --max-funcs 6 --max-block-size 4 --max-block-depth 3 --max-expr-complexity 6 "
    "--max-array-dim 2 --max-array-len-per-dim 6 --max-struct-fields 6 --max-union-fields 4"
).split()
TOKEN = re.compile(r'"(?:\\.|[^"\\])*"|[\w.]*\w|<<=|>>=|->|\+\+|--|<<|>>|&&|\|\||[-+*/%&|^<>=!]=|\S')
COMMENT = re.compile(r"/\*.*?\*/", re.DOTALL)


def tokens_a_byte(sources: list[str]) -> float:
    return sum(len(TOKEN.findall(COMMENT.sub("", source))) for source in sources) / sum(map(len, sources))


def succeeds(argv: list[str], folder: str, seconds: float) -> bool:
    try:
        return subprocess.run(argv, cwd=folder, capture_output=True, timeout=seconds).returncode == 0
    except subprocess.TimeoutExpired:
        return False


def pipeline(compilers: list[list[str]], seconds: float, jobs: int) -> tuple[float, float]:
    """Bytes judged a second, and tokens a byte."""
    seeds, start = itertools.count(1), time.monotonic()

    def work(_: int) -> list[str]:
        judged = []
        with tempfile.TemporaryDirectory() as folder:

            def runs(compiler: list[str], limit: float) -> bool:
                build = [*compiler, "-I/usr/include/csmith", "case.c", "-o", "program"]
                return succeeds(build, folder, 60) and succeeds(["./program"], folder, limit)

            while time.monotonic() - start < seconds:
                generated = succeeds([*CSMITH, "--seed", str(next(seeds)), "-o", "case.c"], folder, 30)
                if generated and runs(["gcc", "-O0", "-w"], 1):
                    for compiler in compilers:
                        runs(compiler, 5)
                    judged.append(Path(folder, "case.c").read_text())
        return judged

    with ThreadPoolExecutor(jobs) as pool:
        sources = [source for judged in pool.map(work, range(jobs)) for source in judged]
    return sum(map(len, sources)) / (time.monotonic() - start), tokens_a_byte(sources)


def ours(args: argparse.Namespace) -> tuple[float, float, float]:
    """Bytes judged a second, tokens a byte, and the share of the CPU time that `dissent` itself took."""
    with tempfile.TemporaryDirectory() as folder:
        common = [f"--subject={args.subject}", f"--generator={args.generator}", f"--findings={args.findings or folder}"]
        timing = [f"--levels={args.levels}", f"--minutes={args.seconds / 60}", f"--jobs={args.jobs}"]
        campaign = subprocess.Popen([args.dissent, "fuzz", *common, *timing, "--json"], stdout=subprocess.PIPE)
        result = json.load(campaign.stdout)
        # Until it is reaped, its own times and its children's can be read apart.
        os.waitid(os.P_PID, campaign.pid, os.WEXITED | os.WNOWAIT)
        ticks = [int(field) for field in Path(f"/proc/{campaign.pid}/stat").read_text().rsplit(")")[-1].split()[11:15]]
        campaign.wait()
        subprocess.run([args.dissent, "generate", *common, "--count=20", f"--out={folder}/sample"], check=True)
        sample = [source.read_text() for source in Path(folder, "sample").glob("*/*.c")]
    return result["source_bytes"] / result["seconds"], tokens_a_byte(sample), sum(ticks[:2]) / sum(ticks)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--subject", required=True)
    parser.add_argument("--levels", default="-O0,-O")
    parser.add_argument("--generator", default="smith")
    parser.add_argument("--findings", type=Path)
    parser.add_argument("--seconds", type=float, default=30)
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    parser.add_argument("--dissent", type=Path, default=DISSENT)
    args = parser.parse_args()

    compilers = [[*args.subject.split(), *level.split()] for level in args.levels.split(",")]
    peer_bytes, peer_density = pipeline(compilers, args.seconds, args.jobs)
    our_bytes, our_density, share = ours(args)
    print(f"Csmith pipeline  {peer_bytes / 1e3:7.0f} KB/s {peer_bytes * peer_density:9.0f} tokens/s")
    print(f"dissent          {our_bytes / 1e3:7.0f} KB/s {our_bytes * our_density:9.0f} tokens/s")
    ratio = our_bytes / peer_bytes
    print(f"{ratio:.1f}x in bytes, {ratio * our_density / peer_density:.1f}x in tokens")
    print(f"dissent itself took {share:.0%} of the CPU time")


if __name__ == "__main__":
    main()
