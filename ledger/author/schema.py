"""The JSON Schema of claim files, for completion in editors.

It is made from the keys that the reader accepts.
"""

import json
from collections.abc import Mapping
from typing import Any

from ledger.read.keys import (
    CLAIM_KEYS,
    FILE_KEYS,
    FORMULA_KEYS,
    HYPOTHESIS_KEYS,
    OUTSIDE_KEYS,
    PYTEST_KEYS,
    Key,
)

SCHEMA_FILE = "claims.schema.json"
_TEXT = {"type": ["string", "number", "boolean", "null"]}
_DEFINED = {"checks": "check", "claims": "claim", "hypotheses": "hypothesis"}


def schema_text() -> str:
    entry = {"dependencies": {"expect": ["because"], "because": ["expect"]}}
    function = {
        "description": "A Python check, as module:function.",
        "type": "string",
        "pattern": r"^[^\s:/]+:[^\s:.]+$",
    }
    schema = {
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "A claim file of claim-ledger",
        "description": "For completion in editors. `ledger lint` checks more, such as links and formulas.",
        **_object(FILE_KEYS),
        "type": ["object", "null"],
        "definitions": {
            "claim": _object(CLAIM_KEYS) | entry,
            "hypothesis": _object(HYPOTHESIS_KEYS) | entry,
            "check": {
                "anyOf": [function, *map(_object, (FORMULA_KEYS, PYTEST_KEYS, *OUTSIDE_KEYS.values()))]
            },
        },
    }
    return json.dumps(schema, indent=2) + "\n"


def _object(keys: Mapping[str, Key]) -> dict[str, Any]:
    properties = {name: {"description": key.meaning, **_value(key)} for name, key in keys.items()}
    if "id" in properties:
        properties["id"]["pattern"] = r"^\S+$"
    required = [name for name, key in keys.items() if key.required]
    return {"type": "object", "required": required, "additionalProperties": False, "properties": properties}


def _value(key: Key) -> dict[str, Any]:
    if key.choices:
        return {"enum": [*key.choices, *([] if key.required else [None])]}
    if key.holds in _DEFINED:
        return _one_or_several({"$ref": f"#/definitions/{_DEFINED[key.holds]}"})
    text = {"anyOf": [_TEXT, _object(key.keys)]} if key.keys else _TEXT
    if key.holds == "pairs":
        return {"type": ["object", "null"], "additionalProperties": _one_or_several(text)}
    return {"text": text, "texts": _one_or_several(text), "anything": {}}[key.holds]


def _one_or_several(item: Mapping[str, Any]) -> dict[str, Any]:
    return {"anyOf": [item, {"type": ["array", "null"], "items": item}]}
