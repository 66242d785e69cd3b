"""Export plans, play the timelines in a simulated editor, and compare them with the renderer.

python -m benchmarks.handover PLAN.json... [--every FRAMES] [--sheet FILE.png]
"""

import argparse
import tempfile
from pathlib import Path

import numpy as np
from PIL import Image

import promovid
from promovid.render.compositor import pictures_at
from promovid.render.mix import mix
from tests.timeline_player import Player, residual_db

SHEET_FRAMES, SHEET_HEIGHT = 8, 240
# Levels are compared in windows of 0.4 s, where the mix is above this.
WINDOW, QUIET_DB = 19_200, -50


def levels_db(sound: np.ndarray) -> np.ndarray:
    """Waveforms cannot be compared where a source has moved to a whole frame, but levels can."""
    windows = sound[:, : sound.shape[1] // WINDOW * WINDOW].reshape(2, -1, WINDOW)
    return 10 * np.log10(np.mean(windows**2, axis=(0, 2)) + 1e-12)


def measure(path: Path, suffix: str, every: int, folder: Path) -> list[np.ndarray]:
    """Print one row. Gives the worst frames, each under the renderer's."""
    plan = promovid.load_plan(path)
    exported = promovid.export_plan(path, folder / f"cut{suffix}", force=True)
    player = Player(exported.output, (plan.width, plan.height))
    pairs = []
    for frame in range(0, plan.frames, every):
        (wanted,), found = pictures_at(plan, [frame]), player.picture(frame)
        both = Image.fromarray(np.vstack([wanted, found.round().astype(np.uint8)]))
        both.thumbnail((both.width, 2 * SHEET_HEIGHT))
        pairs.append((np.abs(found - wanted).mean(), frame, np.asarray(both)))
    pairs.sort(key=lambda pair: -pair[0])
    with mix(plan) as samples:
        mixed = samples[:]
    wanted_db = levels_db(mixed)
    misses = np.abs(levels_db(player.sound(muted=True)) - wanted_db)[wanted_db > QUIET_DB]
    print(
        f"{path.name} {suffix}: {len(pairs)} frames differ by "
        f"{np.median([pair[0] for pair in pairs]):.2f} of 255 (median), and {pairs[0][0]:.2f} at "
        f"worst (frame {pairs[0][1]}); residual of the stems "
        f"{residual_db(player.sound(), mixed):.1f} dB; the source tracks' level is off by "
        f"{np.median(misses):.1f} dB (median), and {np.percentile(misses, 95):.1f} dB at the 95th "
        "percentile; "
        f"{sum(file.stat().st_size for file in exported.media) / 1e6:.0f} MB"
    )
    return [picture for _, _, picture in pairs[:SHEET_FRAMES]]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("plans", nargs="+", type=Path)
    parser.add_argument("--every", type=int, default=13, help="Compare each such frame.")
    parser.add_argument("--sheet", type=Path, help="Save the last row's worst frames.")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        for path in arguments.plans:
            for suffix in (".xml", ".otio"):
                worst = measure(path, suffix, arguments.every, Path(folder))
    if arguments.sheet:
        Image.fromarray(np.hstack(worst)).save(arguments.sheet)


if __name__ == "__main__":
    main()
