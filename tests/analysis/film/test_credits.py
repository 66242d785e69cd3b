import numpy as np
import pytest

from promovid.analysis.film.credits import find_story_end
from promovid.analysis.film.lettering import lines_of_type
from tests import generated_film as made


@pytest.mark.parametrize(
    ("credits", "end"),
    [
        ([(5700, 6000)], 5700),
        ([(4900, 5800)], 4900),  # a scene after them
        ([(5400, 5640), (5760, 6000)], 5400),  # a scene amid them
        ([], 6000),
        ([(0, 6000)], 6000),  # captions throughout
    ],
)
def test_the_story_ends_where_the_credits_start(credits, end):
    looks = []

    def is_credit(time):
        looks.append(time)
        return any(first <= time < last for first, last in credits)

    assert end - 25 <= find_story_end(range(3600, 6000, 25), is_credit, 6000) <= end
    assert len(looks) <= 16


def test_type_is_found_over_a_scene_but_not_in_a_fence():
    scene = made.shot(3, 1)[0]
    fence = scene.copy()
    fence[30:50, 10:180:8] = fence[30:50, 11:180:8] = 255
    light = made.lettered(scene // 2, ["THREE HOURS ON", "SOMEWHERE NORTH"])
    dark = made.lettered(scene // 3 + 160, ["THREE HOURS ON"], level=0)
    found = [
        len(lines_of_type(np.ascontiguousarray(p[..., 1]))) for p in (scene, fence, light, dark)
    ]
    assert found[:2] == [0, 0] and min(found[2:]) >= 1
