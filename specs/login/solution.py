"""Asks for a username and a password, then for a division to check that the user is human."""

from __future__ import annotations

import random
import sys
from getpass import getpass


def random_operands() -> tuple[int, int]:
    return random.randint(10, 99), random.randint(2, 9)


def divide(dividend: int, divisor: int) -> float:
    try:
        return round(dividend / divisor, 2)
    except ZeroDivisionError:
        sys.exit("The question could not be made.")


def require_text(value: str) -> str:
    if not value.strip():
        raise ValueError("That cannot be blank.")
    return value


def read_credentials() -> tuple[str, str]:
    while True:
        try:
            return require_text(input("Username: ")), require_text(getpass("Password: "))
        except ValueError as problem:
            print(problem)


def read_answer(dividend: int, divisor: int) -> float:
    while True:
        try:
            return float(input(f"What is {dividend} / {divisor}, to 2 decimal places? "))
        except ValueError:
            print("Please type a number.")


def is_right(given: float, expected: float) -> bool:
    return given == expected


def main() -> None:
    username, _ = read_credentials()
    dividend, divisor = random_operands()
    while not is_right(read_answer(dividend, divisor), divide(dividend, divisor)):
        print("That is wrong. Try again.")
    print(f"Welcome, {username}.")


if __name__ == "__main__":
    main()
