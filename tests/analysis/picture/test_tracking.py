import cv2
import numpy as np
import pytest

from promovid.analysis.picture.items import analyse_file, find_subjects
from promovid.geometry import Box
from tests.generated_video import write_video

WIDTH, HEIGHT, FPS, SECONDS = 480, 270, 24, 3


def place(time):
    """A ball that swings out and back, so that no line through a few frames finds it."""
    x = 0.2 + 0.6 * np.sin(np.pi * time / SECONDS)
    return Box.around(x, 0.5, 100 / WIDTH, 100 / HEIGHT)


def frame(ground, time):
    picture, centre = ground.copy(), (round(place(time).centre[0] * WIDTH), HEIGHT // 2)
    for radius, colour in ((50, (200, 20, 30)), (30, (250, 200, 20)), (12, (20, 20, 90))):
        cv2.circle(picture, centre, radius, colour, -1)
    return picture


@pytest.mark.parametrize(("grain", "slack"), [(0, 0.015), (60, 0.04)], ids=["studio", "scene"])
def test_the_track_follows_the_product(tmp_path, grain, slack):
    noise = np.random.default_rng(0).integers(0, grain + 1, (90, 160, 1), np.uint8)
    ground = cv2.resize(noise.repeat(3, axis=2) + 120, (WIDTH, HEIGHT))
    frames = [frame(ground, number / FPS) for number in range(SECONDS * FPS)]
    items = analyse_file(write_video(tmp_path / "clip.mp4", frames, fps=FPS))
    (subject,) = find_subjects(items).values()
    times = [time for time, _ in subject.track]
    assert times == pytest.approx([*np.arange(0, SECONDS, 0.25), SECONDS - 1 / FPS], abs=0.001)
    for time, box in subject.track:
        assert box.centre == pytest.approx(place(time).centre, abs=slack)
        assert subject.box.contains(box)
    assert subject.doubt == "it is a video"
