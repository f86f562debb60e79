"""Bulls and cows, as a game object for a server or another program to drive."""

from .game import Game
from .game_object import GameObject

__all__ = ["Game", "GameObject"]
