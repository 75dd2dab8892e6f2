#!/usr/bin/env python3
"""Watches a long campaign's memory, open files and scratch space, which should stay flat.

    benches/soak/run.py --minutes 30 -- --subject tcc --findings STORE
"""

import argparse
import os
import subprocess
import tempfile
import time
from pathlib import Path

DISSENT = Path(__file__).resolve().parents[2] / "target/release/dissent"
SPANS = 6


def sample(pid: int, scratch: str) -> tuple[float, int, float]:
    """Megabytes of memory, open files, and megabytes of scratch."""
    pages = int(Path(f"/proc/{pid}/statm").read_text().split()[1])
    # Files come and go while they are counted, which `du` only complains of.
    used = subprocess.run(["du", "-sk", scratch], capture_output=True, check=False).stdout.split()[0]
    return pages * os.sysconf("SC_PAGESIZE") / 2**20, len(os.listdir(f"/proc/{pid}/fd")), int(used) / 1024


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--minutes", type=float, default=30)
    parser.add_argument("--dissent", type=Path, default=DISSENT)
    parser.add_argument("flags", nargs="*", help="for `dissent fuzz`")
    args = parser.parse_args()
    print("| Until minute | Most memory | Most open files | Most scratch |\n|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as scratch:
        argv, started = [args.dissent, "fuzz", f"--minutes={args.minutes}", *args.flags], time.monotonic()
        with subprocess.Popen(argv, env={**os.environ, "TMPDIR": scratch}, stdout=subprocess.DEVNULL) as campaign:
            for span in range(1, SPANS + 1):
                minute, samples = args.minutes * span / SPANS, []
                while time.monotonic() - started < minute * 60 and campaign.poll() is None:
                    samples.append(sample(campaign.pid, scratch))
                    time.sleep(0.5)
                if not samples:
                    raise SystemExit("the campaign ended early")
                memory, files, used = map(max, zip(*samples, strict=True))
                print(f"| {minute:g} | {memory:.0f} MB | {files} | {used:.1f} MB |", flush=True)
        if os.listdir(scratch):
            raise SystemExit("the campaign left scratch files")


if __name__ == "__main__":
    main()
