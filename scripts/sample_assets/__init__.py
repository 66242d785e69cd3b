"""Make everything in sample_assets/: `python -m scripts.sample_assets`."""
