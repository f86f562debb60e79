# Purpose: search, add to and remove from the roster of a baseball team.
# Pre-conditions: the user types a choice from the menu, then what that choice asks for.
# Post-conditions: the stats, the new roster or a message has been printed.
# Author: the course staff

from __future__ import annotations


def lookup_player(roster: dict[str, str], name: str) -> str:
    return roster.get(name, "N/A")


def add_player_to_dict(roster: dict[str, str], name: str, stats: str) -> dict[str, str]:
    if name not in roster:
        roster[name] = stats
    return roster


def delete_in_dict(roster: dict[str, str], name: str) -> dict[str, str]:
    if name in roster:
        del roster[name]
    return roster


def show(roster: dict[str, str]) -> None:
    print("Here's the complete team roster:")
    for name, stats in roster.items():
        print(f"{name}: {stats}")


def main() -> None:
    roster = {
        "Austin Riley": "AB: 615, R: 90, H: 168, HR: 38, AVG: 0.273",
        "Ronald Acuna": "AB: 467, R: 71, H: 124, HR: 15, AVG: 0.266",
    }
    # Show the menu, read a choice, and carry it out.
    print("*** Braves Stats ***")
    print("Welcome to My Braves Stats! What can I do for you?")
    print("1. Search for a player")
    print("2. Add a new player")
    print("3. Remove a player")
    choice = input("Please type your choice number: ")
    if choice == "1":
        name = input("Enter the name of the player you want to look up: ")
        print(f"{name}'s stats: {lookup_player(roster, name)}")
    elif choice == "2":
        name = input("Enter the name of the player you want to add: ")
        stats = input(f"Please add {name}'s stats: ")
        show(add_player_to_dict(roster, name, stats))
    elif choice == "3":
        name = input("Enter the name of the player you want to remove: ")
        if name in roster:
            show(delete_in_dict(roster, name))
        else:
            print(f"uh typo? {name} does not play for us:)")
    else:
        print("Please choose 1, 2 or 3.")
    print("Thanks for using My Braves Stats.")


if __name__ == "__main__":
    main()
