"""mindNumber: deduce a secret of five different digits in at most 32 attempts."""

import random

LENGTH = 5
ATTEMPTS = 32


def generateSecretNumber() -> str:
    return "".join(random.sample("0123456789", LENGTH))


def digitsInCorrectPosition(secret: str, guess: str) -> int:
    count = 0
    for place in range(LENGTH):
        if secret[place] == guess[place]:
            count += 1
    return count


def uniqueDigitsFound(secret: str, guess: str) -> int:
    count = 0
    for digit in secret:
        if digit in guess:
            count += 1
    return count


def printInformation() -> None:
    print("I have a randomly generated number that is five digits long where")
    print("all digits are unique. Possible secret numbers include 01234, 59120,")
    print("and 67891. Invalid secret numbers include 123456, 11234, and 1234.")
    print("Use deductive reasoning to determine this random secret number.")
    print("You have a maximum of 32 tries.")


def main() -> None:
    printInformation()
    secret = generateSecretNumber()
    for attempt in range(1, ATTEMPTS + 1):
        guess = input(f"Attempt {attempt}: ")
        if len(guess) != LENGTH:
            print("Need 5 digit inputs only")
            continue
        print("Digits found:", uniqueDigitsFound(secret, guess))
        print("Correct position:", digitsInCorrectPosition(secret, guess))
        if guess == secret:
            print(f"Congratulations! You deduced the secret number in {attempt} attempts.")
            return
    print("You only get 32 attempts, try again.")


if __name__ == "__main__":
    main()
