"""Write the plan's JSON schema to docs/plan.schema.json, or to the path given."""

import json
import sys
from pathlib import Path

from promovid.files.atomic import write_text
from promovid.files.validation import Strict


def main(path: Path) -> None:
    # Reading fields' docstrings would slow every command's start, so only this script asks for it.
    Strict.model_config["use_attribute_docstrings"] = True
    from promovid.formats.plan import Plan

    schema = {"$schema": "https://json-schema.org/draft/2020-12/schema", **Plan.model_json_schema()}
    schema["properties"]["$schema"] = {"type": "string"}
    write_text(path, json.dumps(schema, indent=2) + "\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).parents[1] / "docs/plan.schema.json")
