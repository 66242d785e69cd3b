"""Model files: small, versioned JSON."""

import json
import re
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from promovid.errors import InputError
from promovid.files.atomic import write_text
from promovid.files.documents import read_json
from promovid.files.validation import validated

SIGNIFICANT_DIGITS = 6


def load_model[M: BaseModel](model: type[M], path: Path) -> M:
    kind, version = (model.model_fields[name].default for name in ("kind", "version"))
    document = read_json(path)
    if not isinstance(document, dict) or document.get("kind") != kind:
        raise InputError(f"{path}: is no {kind} model. Make one with 'promovid fit {kind}'.")
    if document.get("version", version) != version:
        raise InputError(
            f"{path}: is a model of version {document['version']}, and this promovid reads "
            f"version {version}. Fit it again."
        )
    return validated(model, document, origin=path)


def save_model(model: BaseModel, path: Path, *, replace: bool = True) -> None:
    document = _rounded(model.model_dump(mode="json", exclude_none=True))
    text = json.dumps(document, indent=2, ensure_ascii=False)
    # A list of numbers on one line. JSON text holds no real line break, so it cannot match.
    text = re.sub(r"\[\n[-+\de.,\s]+\]", lambda found: json.dumps(json.loads(found[0])), text)
    write_text(path, text + "\n", replace=replace)


def _rounded(node: Any) -> Any:
    if isinstance(node, dict):
        return {key: _rounded(value) for key, value in node.items()}
    if isinstance(node, list):
        return [_rounded(value) for value in node]
    return float(f"{node:.{SIGNIFICANT_DIGITS}g}") if isinstance(node, float) else node
