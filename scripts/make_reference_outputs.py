"""Store what transformers makes of a few drawn pictures, for the tests to compare against.

Needs the `train` extra. Run from the project's root: python -m scripts.make_reference_outputs
"""

from pathlib import Path

import numpy as np
import torch
from PIL import Image, ImageDraw
from transformers import Dinov2Model, Sam2Config, Sam2Model, SiglipVisionModel

from promovid.models.registry import DINO, INPUT_PIXELS, SAM_ENCODER, SAM_PIXELS, SIGLIP

OUTPUT = Path(__file__).parent.parent / "tests" / "data" / "reference_outputs.npz"
SIZE = (INPUT_PIXELS * 2,) * 2  # drawn large and reduced, for smooth edges
IMAGENET = [0.485, 0.456, 0.406], [0.229, 0.224, 0.225]
PATCH_STEP = 17  # the grid's diagonal keeps the file small


def dress() -> Image.Image:
    picture = Image.new("RGB", SIZE, "white")
    outline = [(180, 50), (224, 90), (268, 50), (285, 110), (262, 190), (345, 400), (103, 400)]
    ImageDraw.Draw(picture).polygon([*outline, (186, 190), (163, 110)], "crimson")
    ImageDraw.Draw(picture).rectangle((184, 180, 264, 200), "black")
    return picture


def sunset() -> Image.Image:
    ramp = Image.linear_gradient("L").resize(SIZE)
    picture = Image.composite(*(Image.new("RGB", SIZE, c) for c in ("orange", "navy")), ramp)
    draw = ImageDraw.Draw(picture)
    draw.ellipse((260, 220, 360, 320), "yellow")
    draw.polygon([(0, 448), (0, 330), (120, 210), (270, 350), (448, 300), (448, 448)], "darkgreen")
    return picture


def credits() -> Image.Image:
    picture = Image.new("RGB", SIZE, "black")
    lines = "Directed by\nWritten by\nMusic\nEditing\nSound design\nWith thanks to"
    ImageDraw.Draw(picture).text((120, 70), lines, "white", font_size=32, spacing=20)
    return picture


def normalised(pictures: np.ndarray, mean: list[float], deviation: list[float]) -> torch.Tensor:
    return torch.tensor((pictures / 255 - mean) / deviation).permute(0, 3, 1, 2).float()


def sam_outputs(picture: np.ndarray) -> dict[str, torch.Tensor]:
    """The masks for a point, and then for the point, a box and one of those masks."""
    config = Sam2Config.from_pretrained(SAM_ENCODER.repository, revision=SAM_ENCODER.revision)
    config.vision_config.backbone_feature_sizes = [[SAM_PIXELS // n] * 2 for n in (4, 8, 16)]
    config.prompt_encoder_config.image_size = SAM_PIXELS
    sam = Sam2Model.from_pretrained(
        SAM_ENCODER.repository, revision=SAM_ENCODER.revision, config=config
    )
    doubled = picture.repeat(2, axis=0).repeat(2, axis=1)
    features = sam.get_image_embeddings(normalised(doubled[None], *IMAGENET))
    point, box = (
        torch.tensor(at) * SAM_PIXELS - 0.5 for at in ([[[[0.5, 0.7]]]], [[[0.2, 0.1, 0.8, 0.9]]])
    )
    first = sam(image_embeddings=features, input_points=point)
    hint = first.pred_masks[0, :, 2:]
    second = sam(image_embeddings=features, input_points=point, input_boxes=box, input_masks=hint)
    return {
        "sam_logits": torch.cat([first.pred_masks[0], second.pred_masks[0]]).mul(4).round() / 4,
        "sam_ious": torch.cat([first.iou_scores[0], second.iou_scores[0]]),
    }


@torch.no_grad()
def main() -> None:
    pictures = np.stack([draw().reduce(2) for draw in (dress, sunset, credits)])
    dino = Dinov2Model.from_pretrained(
        DINO.repository, revision=DINO.revision, attn_implementation="eager"
    )
    seen = dino(normalised(pictures, *IMAGENET), output_attentions=True)
    siglip = SiglipVisionModel.from_pretrained(SIGLIP.repository, revision=SIGLIP.revision)
    outputs = {
        "embedding": seen.pooler_output,
        "diagonal_patches": seen.last_hidden_state[:, 1::PATCH_STEP],
        "attention": seen.attentions[-1][:, :, 0, 1:].mean(dim=1),
        "meaning": siglip(normalised(pictures, [0.5] * 3, [0.5] * 3)).pooler_output,
        **sam_outputs(pictures[0]),
    }
    halves = {name: output.half().numpy() for name, output in outputs.items()}
    np.savez_compressed(OUTPUT, pictures=pictures, **halves)


if __name__ == "__main__":
    main()
