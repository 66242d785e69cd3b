"""Write the logo, the dress listing and the film."""

from pathlib import Path

from .dress import write_dress
from .film import write_film
from .logo import write_logo

FOLDER = Path(__file__).parents[2] / "sample_assets"

if __name__ == "__main__":
    write_logo(FOLDER / "logo.png")
    write_dress(FOLDER / "dress")
    write_film(FOLDER)
