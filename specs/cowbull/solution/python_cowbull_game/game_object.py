"""The state of one game, and its JSON form."""

from __future__ import annotations

import json
from typing import Any

JSON_TYPES = {"string": str, "integer": int, "array": list}


class GameObject:
    """A subclass adds modes by replacing `game_modes`, `digits_used` and `guesses_allowed`."""

    game_modes = ["easy", "normal", "hard"]
    game_states = ["playing", "won", "lost"]
    digits_used = {"easy": 3, "normal": 4, "hard": 6}
    guesses_allowed = {"easy": 15, "normal": 10, "hard": 6}
    schema: dict[str, Any] = {
        "type": "object",
        "properties": {
            "key": {"type": "string"},
            "status": {"type": "string"},
            "ttl": {"type": "integer"},
            "answer": {"type": "array", "items": {"digit": {"type": "integer", "minimum": 0}}},
            "mode": {"type": "string"},
            "guesses_remaining": {"type": "integer"},
            "guesses_made": {"type": "integer"},
        },
    }

    def __init__(self) -> None:
        self.key = ""
        self.status = "playing"
        self.ttl = 0
        self.answer: list[int] = []
        self.mode = "normal"
        self.guesses_remaining = 0
        self.guesses_made = 0

    def to_json(self) -> str:
        return json.dumps({name: getattr(self, name) for name in self.schema["properties"]})

    def from_json(self, jsonstr: str) -> None:
        fields = json.loads(jsonstr)
        self._validate(fields)
        for name in self.schema["properties"]:
            setattr(self, name, fields[name])

    def _validate(self, fields: object) -> None:
        if not isinstance(fields, dict):
            raise ValueError("a saved game is a JSON object")
        for name, rule in self.schema["properties"].items():
            if type(fields.get(name)) is not JSON_TYPES[rule["type"]]:
                raise ValueError(f"{name} must be of type {rule['type']}")
        if fields["status"] not in self.game_states or fields["mode"] not in self.game_modes:
            raise ValueError("the status or the mode is unknown")
