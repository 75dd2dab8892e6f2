#!/usr/bin/env python3
"""Times each command of `dissent` on small and large inputs. Needs tcc and gcc.

    benches/commands/run.py [--subject CMD]... [fuzz] [latency] [reduce] [corpus] [store]
"""

import argparse
import json
import os
import random
import shutil
import subprocess
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
FINDING = ROOT / "tests/fixtures/store-1/a4bca2646425"
MOST_WARM_UPS = 8


@dataclass(frozen=True)
class Ran:
    seconds: float
    own_share: float
    megabytes: float
    stdout: str


@dataclass(frozen=True)
class Bench:
    dissent: Path
    folder: Path
    store: Path
    subjects: list[str]
    seconds: float

    def run(self, *words: str) -> Ran:
        with tempfile.TemporaryFile("w+") as stdout:
            started, peak = time.monotonic(), 0
            child = subprocess.Popen([self.dissent, *words], cwd=self.folder, stdout=stdout, stderr=subprocess.DEVNULL)
            # Until it is reaped, its own figures and its children's can be read apart.
            while not os.waitid(os.P_PID, child.pid, os.WEXITED | os.WNOWAIT | os.WNOHANG):
                status = Path(f"/proc/{child.pid}/status").read_text().splitlines()
                peak = next((int(line.split()[1]) for line in status if line.startswith("VmHWM")), peak)
                time.sleep(0.002 if time.monotonic() - started < 1 else 0.05)
            seconds = time.monotonic() - started
            ticks = [int(field) for field in Path(f"/proc/{child.pid}/stat").read_text().split(")")[-1].split()[11:15]]
            if child.wait() > 1:
                raise SystemExit(f"dissent {' '.join(words)} failed")
            stdout.seek(0)
            return Ran(seconds, sum(ticks[:2]) / max(sum(ticks), 1), peak / 1024, stdout.read())

    def row(self, job: str, *words: str) -> None:
        ran = self.run(*words)
        print(f"| {job} | {ran.seconds:.2f} s | {ran.megabytes:.0f} MB |", flush=True)

    def campaign(self, subject: str, jobs: int, *words: str) -> tuple[Ran, dict[str, Any]]:
        options = [f"--subject={subject}", f"--jobs={jobs}", f"--findings={self.store}", "--json"]
        ran = self.run("fuzz", *options, f"--minutes={self.seconds / 60}", *words)
        return ran, json.loads(ran.stdout)

    def rate(self, subject: str, generator: str, jobs: int) -> float:
        ran, result = self.campaign(subject, jobs, f"--generator={generator}")
        rate = result["source_bytes"] / result["seconds"] / 1e3
        figures = f"{rate:.0f} KB/s, {ran.own_share:.0%} own CPU | {ran.megabytes:.0f} MB"
        print(f"| fuzz, {generator} on {subject}, --jobs {jobs} | {figures} |", flush=True)
        return rate


def fuzz(bench: Bench) -> None:
    """The steady state, which starts once a short campaign finds nothing new."""
    for subject in bench.subjects:
        for _ in range(MOST_WARM_UPS):
            if not bench.campaign(subject, 2)[1]["new"]:
                break
        rates = [bench.rate(subject, generator, 2) for generator in ("smith", "lang", "abi-c")]
        print(f"| the same for smith, two jobs against one | {rates[0] / bench.rate(subject, 'smith', 1):.2f}× | |")
    if shutil.which("go"):
        bench.rate("go", "abi-go", 2)


def latency(bench: Bench) -> None:
    cold = {**os.environ, "DISSENT_CACHE": str(bench.folder / "cold")}
    started, argv = time.monotonic(), [bench.dissent, "fuzz", "--subject=tcc", "--findings=first"]
    with subprocess.Popen(argv, cwd=bench.folder, env=cold, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as child:
        next(line for line in child.stderr if line.startswith(b"new "))
        print(f"| the first reduced finding on tcc, from a cold start | {time.monotonic() - started:.2f} s | |")
        child.terminate()
        child.communicate()
    case = ("fuzz", "--subject=gcc -O0", "--generator=smith", "--kilobytes=8", "--audit=0", "--case=1")
    bench.run(*case)
    ours = min(bench.run(*case).seconds for _ in range(5))
    bench.run("generate", *case[1:4], "--seed=1", "--out=one")
    started = time.monotonic()
    subprocess.run("gcc -O0 -w one/1/*.c && ./a.out", shell=True, cwd=bench.folder, check=True, capture_output=True)
    print(f"| a warm `--case`, beyond the compiler's own time | {ours - (time.monotonic() - started):.3f} s | |")


def reduce(bench: Bench) -> None:
    """One function that tcc refuses, among others that call each other."""
    for kilobytes in (1, 100, 10_000):
        body = "int f{0}(int a) {{ static int g{0}[2] = {{ {0}, 1 }}; return a * g{0}[a & 1] + f{1}(a >> 1); }}\n"
        lines = [body.format(at, random.randrange(at + 1)) for at in range(kilobytes * 10)]
        lines.insert(random.randrange(len(lines)), "void needle(int n, int (*rows)[n]) {}\n")
        (bench.folder / "large.c").write_text("".join(lines))
        bench.row(f"reduce, {kilobytes} KB", "reduce", "large.c", "-o", "small.c", "--", "tcc", "-c", "{}")


def corpus(bench: Bench) -> None:
    for count in (10, 10_000):
        folder = bench.folder / f"corpus-{count}"
        folder.mkdir()
        for at in range(count):
            program = f'// CHECK: {at}\nint printf(const char *, ...);\nint main(void) {{ printf("%d\\n", {at}); }}\n'
            (folder / f"{at}.c").write_text(program)
        bench.row(f"corpus, {count} cases on tcc", "corpus", folder.name, "--subject=tcc")


def store(bench: Bench) -> None:
    for count in (10, 10_000):
        for at in range(count):
            copy = shutil.copytree(FINDING, bench.folder / f"store-{count}" / f"{at:012x}")
            text = (copy / "finding.json").read_text()
            (copy / "finding.json").write_text(text.replace(FINDING.name, copy.name))
        source = f"--findings=store-{count}"
        bench.row(f"findings list, {count} findings", "findings", "list", source)
        bench.row(f"findings report, {count} findings", "findings", "report", source)
        bench.row(f"findings merge, {count} findings", "findings", "merge", f"store-{count}", f"--findings=to-{count}")


PARTS: dict[str, Callable[[Bench], None]] = {part.__name__: part for part in (fuzz, latency, reduce, corpus, store)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("parts", nargs="*", help=f"of {', '.join(PARTS)} (default: all)")
    parser.add_argument("--subject", action="append", help="for the campaigns (default: tcc and gcc -O2)")
    parser.add_argument("--seconds", type=float, default=15, help="for each campaign")
    parser.add_argument("--findings", type=Path, help="the store of the campaigns (default: an empty one)")
    parser.add_argument("--dissent", type=Path, default=ROOT / "target/release/dissent")
    args = parser.parse_args()
    print("| Job | Time or rate | Peak memory |\n|---|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        findings, subjects = (args.findings or Path(folder, "findings")).resolve(), args.subject or ["tcc", "gcc -O2"]
        bench = Bench(args.dissent.resolve(), Path(folder), findings, subjects, args.seconds)
        for part in args.parts or PARTS:
            PARTS[part](bench)


if __name__ == "__main__":
    main()
