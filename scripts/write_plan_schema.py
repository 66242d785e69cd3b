"""Write docs/plan.schema.json from the plan's models."""

import json
from pathlib import Path

from promovid.files.atomic import write_text
from promovid.formats.plan_file import plan_schema

if __name__ == "__main__":
    path = Path(__file__).parent.parent / "docs" / "plan.schema.json"
    write_text(path, json.dumps(plan_schema(), indent=2) + "\n")
