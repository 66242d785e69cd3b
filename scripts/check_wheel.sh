#!/usr/bin/env bash
# Install promovid outside the checkout, from a wheel and then from a git URL, and run both main
# jobs with nothing on PATH, so that a missing data file, dependency or program shows.
# A warning is an error.
set -euo pipefail
project=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

# From the checkout, whose .python-version may choose the interpreter.
(cd "$project" && "${PYTHON:-python3}" -m venv "$work/venv")
pip() { venv/bin/python -m pip --quiet "$@"; }
promovid() {
    PATH=/nonexistent PYTHONWARNINGS=error PROMOVID_CACHE=$work/cache "$work/venv/bin/promovid" "$@"
}

both_jobs() {
    samples=$project/sample_assets
    promovid render "$samples/dress" --preset "$samples/brand.yaml" --platform etsy \
        --duration 5 --quality draft --force
    promovid check dress.mp4 --platform etsy >/dev/null
    promovid trailer "$samples/film.mp4" --preset teaser --quality draft --force
    promovid check film-trailer.mp4 >/dev/null
}

pip wheel --no-deps --wheel-dir dist "$project"
pip install --no-compile dist/*.whl
if venv/bin/python -c 'import torch' 2>/dev/null; then
    echo "the base install must not need torch" >&2
    exit 1
fi
both_jobs

pip install --no-deps --force-reinstall "git+file://$project"
both_jobs
