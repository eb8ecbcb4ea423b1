import random
import re
from itertools import combinations

import pytest

from ledger.report.html.layout import BOX_HEIGHT, lay_out


@pytest.mark.parametrize("seed", range(10))
def test_boxes_are_apart_and_no_arrow_runs_behind_one(seed):
    rng = random.Random(seed)
    parents = [rng.sample(range(box), min(box, rng.randint(1, 3))) for box in range(30)]
    widths = [rng.randint(40, 200) for _ in parents]
    drawn = lay_out(widths, parents)
    boxes = [(x, y, x + width, y + BOX_HEIGHT) for (x, y), width in zip(drawn.corners, widths, strict=True)]
    assert all(x > 0 and y > 0 and right < drawn.width and low < drawn.height for x, y, right, low in boxes)
    for one, other in combinations(boxes, 2):
        assert one[2] < other[0] or other[2] < one[0] or one[3] < other[1] or other[3] < one[1]
    assert len(drawn.arrows) == sum(map(len, parents))
    for parent, child, path in drawn.arrows:
        assert boxes[parent][2] < boxes[child][0]
        for x, y in re.findall(r"(\d+) (\d+)H", path):  # where each level stretch starts
            assert not any(box[0] <= int(x) < box[2] and box[1] <= int(y) <= box[3] for box in boxes)


def test_a_shuffled_tree_has_no_crossing():
    parents = [[], [0], [0], [2], [1], [2], [1]]
    y = [corner[1] for corner in lay_out([50] * 7, parents).corners]
    assert all((y[1] < y[2]) == (y[a] < y[b]) for a in (4, 6) for b in (3, 5))
