"""Exact moves from one point to a better one: nearer to a violation, or once there, simpler to read."""

from collections.abc import Iterator
from random import Random

from flint import fmpq

from ledger.formula.effort import Unknown
from ledger.formula.language.terms import NUMBER, ORDERS, Node, infinite
from ledger.formula.refute.objects.descent import simplest
from ledger.formula.refute.objects.exact import ExactFrame
from ledger.formula.refute.objects.parameters import STYLES, Block, Blocks, Role, drawn
from ledger.formula.theory import arithmetic as ar


def room(frame: ExactFrame, claim: Node) -> float:
    """By what share of their size the sides of a true inequality differ. It is 1 if that is not known."""
    try:
        if claim.op == "ForAll":
            rooms = (room(frame.at_index(claim.name, k), claim.args[0]) for k in frame.indices(claim))
            return min(rooms, default=1.0)
        if claim.op not in ORDERS or claim.args[0].shape != NUMBER or any(map(infinite, claim.args)):
            return 1.0
        left, right = (ar.ball(frame.value(side)) for side in claim.args)
    except Unknown:
        return 1.0
    share = float((abs(left - right) / (abs(left) + abs(right) + (left == 0 or right == 0))).mid())
    return share if share > 1e-12 else 1.0  # a case of equality is seldom the way to a violation


def mutated(blocks: Blocks, random: Random) -> Blocks:
    blocks = dict(blocks)
    keys = [key for key, block in blocks.items() if block.numbers]
    for key in random.sample(keys, min(len(keys), random.choice((1, 1, 2, 3)))):
        role, numbers = blocks[key]
        place, factor = random.randrange(len(numbers)), 2 ** random.gauss(0, random.choice((0.1, 0.5, 2)))
        if random.random() < 0.2 or not numbers[place]:
            (new,) = drawn(random, role, 1, random.choice(STYLES))
        else:
            x = max(-1e9, min(1e9, float(numbers[place]) * factor))
            new = simplest(min(x, 1.0) if role is Role.SHARE else x, abs(x) * 0.01)
        blocks[key] = Block(role, (*numbers[:place], new, *numbers[place + 1 :]))
    return blocks


def height(number: fmpq) -> int:
    return int(abs(number.p) * number.q + number.q) * 2 + (number < 0)


def simpler(block: Block, place: int) -> Iterator[Block]:
    """The block with a simpler number in one place, the simplest first."""
    role, numbers = block
    old = numbers[place]
    x = float(old) if old.height_bits() < 900 else 0.0
    options = [fmpq(0), fmpq(1), fmpq(-1), fmpq(1, 2) if role is Role.SHARE else fmpq(2 if x > 0 else -2)]
    options += [simplest(x, abs(x) * tolerance) for tolerance in (0.5, 0.1, 0.02, 1e-3)]
    for new in dict.fromkeys(options):
        if height(new) < height(old) and role.admits(new):
            yield Block(role, (*numbers[:place], new, *numbers[place + 1 :]))
