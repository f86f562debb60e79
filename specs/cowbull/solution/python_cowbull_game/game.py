"""Starts games and judges guesses."""

from __future__ import annotations

import random
import time
import uuid

from .game_object import GameObject

LIFETIME_SECONDS = 3600


class Game:
    def __init__(self, game_object: type[GameObject] = GameObject) -> None:
        self._kind = game_object
        self._current: GameObject | None = None

    @property
    def _state(self) -> GameObject:
        if self._current is None:
            raise ValueError("call new_game or load_game first")
        return self._current

    @property
    def digits_required(self) -> int:
        return self._state.digits_used[self._state.mode]

    @property
    def guesses_allowed(self) -> int:
        return self._state.guesses_allowed[self._state.mode]

    @property
    def key(self) -> str:
        return self._state.key

    def new_game(self, mode: str = "normal") -> str:
        state = self._kind()
        if mode not in state.game_modes:
            raise ValueError(f"there is no mode {mode!r}")
        state.key = str(uuid.uuid4())
        state.ttl = int(time.time()) + LIFETIME_SECONDS
        state.answer = [random.randint(0, 9) for _ in range(state.digits_used[mode])]
        state.mode = mode
        state.guesses_remaining = state.guesses_allowed[mode]
        self._current = state
        return state.to_json()

    def save_game(self) -> str:
        return self._state.to_json()

    def load_game(self, jsonstr: str) -> None:
        state = self._kind()
        state.from_json(jsonstr)
        self._current = state

    def guess(self, *digits: int) -> dict[str, object]:
        state = self._state
        if state.status != "playing":
            raise ValueError(f"this game is already {state.status}")
        if state.ttl < time.time():
            raise ValueError("this game has expired")
        if len(digits) != len(state.answer):
            raise ValueError(f"a guess has {len(state.answer)} digits")
        if any(digit not in range(10) for digit in digits):
            raise ValueError("a digit is a whole number from 0 to 9")

        bulls = sum(digit == right for digit, right in zip(digits, state.answer))
        cows = sum(digit in state.answer for digit in digits) - bulls
        state.guesses_made += 1
        state.guesses_remaining -= 1
        if list(digits) == state.answer:
            state.status = "won"
        elif state.guesses_remaining <= 0:
            state.status = "lost"
        return {"bulls": bulls, "cows": cows, "status": state.status}
