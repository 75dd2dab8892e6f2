#!/usr/bin/env python3
"""Times `dissent reduce` beside C-Reduce and C-Vise, with the same scripts and job count.

    benches/reduce/run.py --jobs 1 crash large
    benches/reduce/run.py --cap 60 wrong-code

A case is a folder under cases/ with `test.sh`, and either `case.c` or a `make-case` that prints
it. If it also has `subject`, that command line is reduced for without the script too.
"""

import argparse
import contextlib
import os
import re
import resource
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
PEERS = ("creduce", "cvise")
TOKEN = re.compile(
    rb"""/\*.*?\*/|//[^\n]*|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|\.?\d[\w.]*|\w+"""
    rb"""|<<=|>>=|\.\.\.|->|\+\+|--|<<|>>|&&|\|\||[-+*/%&|^<>=!]=|\S""",
    re.DOTALL,
)


@dataclass(frozen=True)
class Result:
    tool: str
    seconds: float
    cpu_seconds: float
    tokens: int
    finished: bool


def children_cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def read_case(case: Path) -> bytes:
    if (case / "case.c").exists():
        return (case / "case.c").read_bytes()
    # Csmith leaves a file in its working folder.
    with tempfile.TemporaryDirectory() as folder:
        return subprocess.run([case / "make-case"], cwd=folder, stdout=subprocess.PIPE, check=True).stdout


def measure(tool: str, argv: list[str], case: Path, source: bytes, folder: Path, cap: float | None) -> Result:
    """Reduces case.c in place in a fresh folder, for at most `cap` seconds."""
    scratch = folder / "tmp"
    scratch.mkdir(parents=True)
    (folder / "case.c").write_bytes(source)
    shutil.copy(case / "test.sh", folder)
    with (folder / "log").open("wb") as log:
        started, used = time.monotonic(), children_cpu_seconds()
        child = subprocess.Popen(
            argv,
            cwd=folder,
            env={**os.environ, "TMPDIR": str(scratch)},
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            start_new_session=True,
        )
        try:
            with contextlib.suppress(subprocess.TimeoutExpired):
                child.wait(cap)
        finally:
            finished = child.poll() is not None
            if not finished:
                os.killpg(child.pid, signal.SIGKILL)
                child.wait()
        seconds, cpu_seconds = time.monotonic() - started, children_cpu_seconds() - used
    if finished and child.returncode != 0:
        sys.exit(f"{tool} failed on {case.name}:\n{(folder / 'log').read_text(errors='replace')[-2000:]}")
    tokens = len(TOKEN.findall((folder / "case.c").read_bytes()))
    if finished and tool != "dissent --subject":
        check = subprocess.run(["./test.sh"], cwd=folder, capture_output=True, check=False)
        if check.returncode != 0:
            sys.exit(f"the result of {tool} on {case.name} is not interesting")
    return Result(tool, seconds, cpu_seconds, tokens, finished)


def row(case: str, result: Result, peers: list[Result]) -> str:
    """A stopped peer would have taken longer, so a ratio to it is a lower bound."""
    if not result.finished:
        return f"| {case} | {result.tool} | > {result.seconds:.1f} | | stopped at {result.tokens} | |"
    ratio = ""
    if peers:
        fastest = min(peers, key=lambda peer: peer.seconds)
        ratio = f"{'' if fastest.finished else '> '}{fastest.seconds / result.seconds:.1f}×"
    return f"| {case} | {result.tool} | {result.seconds:.1f} | {result.cpu_seconds:.1f} | {result.tokens} | {ratio} |"


def compare(case: Path, options: argparse.Namespace, work: Path) -> None:
    source, jobs = read_case(case), ["--n", str(options.jobs)]
    peers: list[Result] = []
    for peer in filter(None, options.peers.split(",")):
        argv = [peer, *jobs, "./test.sh", "case.c"]
        peers.append(measure(peer, argv, case, source, work / peer, options.cap))
        print(row(case.name, peers[-1], []), flush=True)
    modes = {"dissent": ["--test", "./test.sh"]}
    if (case / "subject").exists():
        modes["dissent --subject"] = ["--subject", (case / "subject").read_text().strip()]
    for tool, mode in modes.items():
        argv = [str(options.dissent.resolve()), "reduce", "case.c", "--in-place", *jobs, *mode]
        result = measure(tool, argv, case, source, work / tool.replace(" --", "-"), None)
        print(row(case.name, result, peers), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("cases", nargs="*", help="names under cases/, or folders (default: all)")
    parser.add_argument("--dissent", type=Path, default=HERE.parent.parent / "target/release/dissent")
    parser.add_argument("--peers", default=",".join(PEERS), help="may be empty (default: %(default)s)")
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("--cap", type=float, help="stop a peer after this many seconds")
    parser.add_argument("--keep", type=Path, help="a new folder in which to leave the results and logs")
    options = parser.parse_args()
    if not options.dissent.is_file():
        parser.error(f"{options.dissent} does not exist; run `cargo build --release`")
    named = [Path(name).resolve() if "/" in name else HERE / "cases" / name for name in options.cases]
    cases = named or sorted((HERE / "cases").iterdir())
    for case in cases:
        if not (case / "test.sh").is_file():
            parser.error(f"{case} holds no test.sh")
    print("| Case | Reducer | Seconds | CPU seconds | Tokens | Against the faster peer |")
    print("|---|---|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as temporary:
        for case in cases:
            compare(case, options, (options.keep or Path(temporary)).resolve() / case.name)


if __name__ == "__main__":
    main()
