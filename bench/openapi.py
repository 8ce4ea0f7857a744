"""`check` on an OpenAPI file of 500 operations, whose schemas are shared and refer to each other in circles."""

import json
import statistics
import subprocess
import time
from typing import Any

from common import BINARY, WORK, table

OPERATIONS = 500
SCHEMAS = 150
RUNS = 5


def reference(number: int) -> dict[str, str]:
    return {"$ref": f"#/components/schemas/Part{number % SCHEMAS}"}


def schema(number: int) -> dict[str, Any]:
    plain = {f"field_{n}": {"type": "string", "description": f"Field {n} of part {number}."} for n in range(8)}
    linked = {"parent": reference(7 * number + 1), "children": {"type": "array", "items": reference(number + 1)}}
    return {"type": "object", "description": f"Part {number}.", "properties": plain | linked, "required": ["field_0"]}


def operation(number: int) -> dict[str, Any]:
    content = {"content": {"application/json": {"schema": reference(number)}}}
    return {
        "operationId": f"update_part_{number}",
        "description": f"Updates part {number} of the report, and returns it.",
        "parameters": [{"$ref": "#/components/parameters/Limit"}],
        "requestBody": {"required": True, **content},
        "responses": {"200": {"description": "The part.", **content}},
    }


def main() -> None:
    limit = {"name": "limit", "in": "query", "description": "The most rows.", "schema": {"type": "integer"}}
    components = {"parameters": {"Limit": limit}, "schemas": {f"Part{n}": schema(n) for n in range(SCHEMAS)}}
    paths = {f"/parts/{n}": {"post": operation(n)} for n in range(OPERATIONS)}
    WORK.mkdir(parents=True, exist_ok=True)
    file = WORK / "openapi.json"
    file.write_text(json.dumps({"openapi": "3.1.0", "paths": paths, "components": components}, indent=2))
    seconds = []
    for _ in range(RUNS):
        start = time.perf_counter()
        done = subprocess.run([BINARY, "check", file], check=False, capture_output=True)
        seconds.append(time.perf_counter() - start)
        assert done.returncode < 2, done.stderr
    table(
        ["Operations", "Schemas", "`check`"], [[str(OPERATIONS), str(SCHEMAS), f"{statistics.median(seconds):.2f} s"]]
    )


if __name__ == "__main__":
    main()
