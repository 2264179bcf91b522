"""Large inputs for training, the same on every run. They assemble, but are not meant to be run."""

from __future__ import annotations

from random import Random

COMMENTS = ["keep the count", "try the next one", "is this the end of the record?"]


def near(dice: Random, label: int, labels: int) -> int:
    """A label that a short jump can reach. Most of them lie ahead."""
    return min(max(label + dice.randint(-20, 30), 0), labels - 1)


def sic_statement(dice: Random, close: str, far: str) -> tuple[str, str]:
    access = dice.choice(["LDA", "STA", "LDX", "STL", "ADD", "MUL", "COMP", "LDCH", "STCH", "TIX"])
    return dice.choice(
        [
            (access, close),
            (access, close),
            (access, dice.choice([f"{close},X", f"@{close}", f"{close}+3"])),
            (dice.choice(["J", "JEQ", "JLT", "JGT", "JSUB"]), close),
            (dice.choice(["+JSUB", "+LDA", "+STA"]), far),
            (dice.choice(["LDA", "LDT", "SUB", "AND", "COMP"]), f"#{dice.randrange(4096)}"),
            (dice.choice(["RMO", "ADDR", "SUBR", "COMPR"]), dice.choice(["A,S", "X,T", "S,A"])),
            dice.choice([("CLEAR", "X"), ("TIXR", "T"), ("SHIFTL", "A,4"), ("RSUB", "")]),
            dice.choice([("WORD", "4096"), ("RESW", "1"), ("BYTE", "C'EOF'"), ("BYTE", "X'F1'")]),
        ]
    )


def sic(count: int, seed: int, is_commented: bool) -> str:
    dice, labels = Random(seed), count // 4
    lines = ["LARGE   START   0"]
    for number in range(4 * labels):
        label = f"L{number // 4}" if number % 4 == 0 else ""
        close, far = near(dice, number // 4, labels), dice.randrange(labels)
        operation, operand = sic_statement(dice, f"L{close}", f"L{far}")
        line = f"{label:8}{operation:8}{operand}"
        if is_commented and dice.random() < 0.4:
            line = (
                dice.choice([f"{line:30}", f"{line:30}", f"{line}\n"])
                + f". {dice.choice(COMMENTS)}"
            )
        lines.append(line)
    return "\n".join([*lines, "        END     L0\n"])


def mips_statement(dice: Random, close: str, far: str, data: str) -> str:
    a, b, c = dice.choices(["$t0", "$t1", "$t7", "$s0", "$s3", "$a0", "$v0", "$8", "$zero"], k=3)
    return dice.choice(
        [
            f"{dice.choice(['add', 'addu', 'subu', 'and', 'or', 'slt', 'mul'])} {a}, {b}, {c}",
            f"{dice.choice(['addi', 'addiu', 'slti'])} {a}, {b}, {dice.randint(-500, 500)}",
            dice.choice([f"sll {a}, {b}, 2", f"andi {a}, {b}, 0xff", f"move {a}, {b}"]),
            f"li {a}, {dice.randrange(100_000)}",
            f"{dice.choice(['lw', 'sw', 'lb', 'sb'])} {a}, {4 * dice.randrange(32)}($sp)",
            f"{dice.choice(['lw', 'sw', 'la'])} {a}, {data}",
            f"{dice.choice(['beq', 'bne', 'blt', 'bge'])} {a}, {b}, {close}",
            dice.choice([f"jal {far}", f"j {close}", "jr $ra", "syscall"]),
        ]
    )


def mips(count: int, seed: int, is_commented: bool) -> str:
    dice, labels = Random(seed), count // 8
    items = labels // 4
    text = ["\t.text"]
    for number in range(8 * labels):
        label = f"step{number // 8}:" if number % 8 == 0 else ""
        close, far = near(dice, number // 8, labels), dice.randrange(labels)
        statement = mips_statement(dice, f"step{close}", f"step{far}", f"v{dice.randrange(items)}")
        if is_commented and dice.random() < 0.4:
            statement += f"\t# {dice.choice(COMMENTS)}"
        text.append(
            f"{label}\n\t{statement}" if label and is_commented else f"{label}\t{statement}"
        )
    kinds = [".word 7", ".word 1, -2, 0x30", '.asciiz "Total:\\n"', ".space 8"]
    data = ["\t.data"] + [f"v{number}:\t{dice.choice(kinds)}" for number in range(items)]
    return "\n".join(data + text if is_commented else text + data) + "\n"


def sections(count: int) -> str:
    """Control sections that each call the next, through a macro, and have a literal."""
    lines = ["S0 START 0", "CALL MACRO &TO", " LDA =C'ARG'", " +JSUB &TO", " MEND"]
    for number in range(count):
        callee = f"E{(number + 1) % count}"
        lines += [f"S{number} CSECT"] if number else []
        lines += [f" EXTDEF E{number}", f" EXTREF {callee}", f"E{number} CALL {callee}"]
        lines += [" RSUB", " LTORG"]
    return "\n".join([*lines, " END\n"])


def submission(records: str, student: int) -> str:
    """About half of the students have a digit of a Text record changed or dropped."""
    dice, lines = Random(student), records.splitlines()
    at = dice.choice([index for index, line in enumerate(lines) if line.startswith("T")])
    column = dice.randrange(len("T00100003"), len(lines[at]))
    digit = dice.choice([lines[at][column], lines[at][column], "B", ""])
    lines[at] = lines[at][:column] + digit + lines[at][column + 1 :]
    return "\n".join(lines) + "\n"
