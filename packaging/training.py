"""The jobs from which the compiler learns which parts of loadgo must be fast.

Code that no job reaches is compiled to be small, and may get slower. So every kind of work that
can take long needs a job here. `python training.py BINARY` does the jobs with any binary.
"""

from __future__ import annotations

import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Mapping
from pathlib import Path

import sources

ROOT = Path(__file__).resolve().parent.parent
DONE, WRONG, STOPPED = 0, 1, 3
# With many more steps, the compiler would treat assembling as unimportant. With 5 million or fewer,
# loadgo would run each stopped program again to find its calls, and the compiler would learn mostly
# from that slow second run.
STEPS = 6_000_000
LINES = 60_000
STUDENTS = 400

# loadgo's arguments, and the exit status that shows that the job did what it is meant to do.
Job = tuple[str, int]


def write(folder: Path, name: str, text: str) -> None:
    (folder / name).write_text(text, encoding="utf-8")


def running(folder: Path) -> Iterator[Job]:
    """Each subroutine is called again and again, so that all run the same number of steps."""
    for place in ["benches/speed/programs", "packaging/programs"]:
        for path in sorted((ROOT / place).iterdir()):
            body = path.read_text(encoding="utf-8")
            if path.suffix == ".s":
                write(folder, path.name, f"main: jal work\nnop\nj main\nnop\n{body}")
            elif path.name != "caller.asm":
                write(
                    folder, path.name, f"P START 0\nFIRST JSUB WORK\n J FIRST\n{body} END FIRST\n"
                )
            else:
                continue
            yield f"run {path.name} --max-steps {STEPS}", STOPPED
            yield f"run {path.name} --max-steps {STEPS // 20} --check", STOPPED
    for flags in ["--delay-slots", "--big-endian"]:
        yield f"run mixed.s --max-steps {STEPS} {flags}", STOPPED


def examples() -> Iterator[Job]:
    for name in ["fig2-18.asm", "hanoi.asm", "kernel.asm", "sieve.asm", "mips/queens.s"]:
        yield f"run programs/{name}", DONE
        yield f"compare programs/{name}", DONE
        yield f"trace programs/{name} --format html", DONE
    yield "run programs/games/catch.asm --keys aaddq --screenshot catch.png", DONE


def assembling(folder: Path) -> Iterator[Job]:
    for suffix, generate in [("asm", sources.sic), ("s", sources.mips)]:
        for seed, is_commented in enumerate([False, True]):
            name = f"large{seed}.{suffix}"
            write(folder, name, generate(LINES, seed, is_commented))
            yield f"asm {name} -o one.obj", DONE
            yield f"asm {name} --two-pass -o two.obj", DONE
        yield f"asm {name} -o one.obj --listing listing --symbols symbols", DONE
        yield f"load {name}", DONE
        yield "diff two.obj one.obj", DONE
        yield "disasm two.obj", DONE
    write(folder, "sections.asm", sources.sections(LINES // 20))
    yield "asm sections.asm -o sections.obj", DONE
    yield "link sections.obj -o linked.obj", DONE


def grading(folder: Path) -> Iterator[Job]:
    for name in ["fig2-1", "fig2-18", "sieve"]:
        yield f"asm programs/{name}.asm -o right.obj", DONE
        records = (folder / "right.obj").read_text(encoding="utf-8")
        (folder / name).mkdir()
        for student in range(STUDENTS):
            write(folder / name, f"{student}.obj", sources.submission(records, student))
        yield f"grade programs/{name}.asm {name} --format csv", DONE
    yield "grade programs/class/rubric.toml programs/class/submissions --feedback notes", DONE
    yield "diff programs/fig2-18.asm programs/class/submissions/lost-index-bit/copy.obj", WRONG


def train(binary: Path, env: Mapping[str, str]) -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        shutil.copytree(ROOT / "programs", folder / "programs")
        for jobs in [running(folder), examples(), assembling(folder), grading(folder)]:
            for arguments, status in jobs:
                words = [str(binary), *arguments.split()]
                end = subprocess.run(
                    words, cwd=folder, env=env, input=b"text", capture_output=True, check=False
                )
                # A fault has the same exit status as the step limit.
                is_early = status == STOPPED and b"step-limit" not in end.stderr
                if end.returncode != status or is_early:
                    errors = end.stderr.decode(errors="replace")
                    sys.exit(f"`loadgo {arguments}` ended with {end.returncode}:\n{errors}")


if __name__ == "__main__":
    train(Path(sys.argv[1]).resolve(), os.environ)
