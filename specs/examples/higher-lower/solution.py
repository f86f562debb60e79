import random

level = int(input("Level: "))
number = random.randint(1, level)
while True:
    guess = int(input("Guess: "))
    if guess < number:
        print("Too low")
    elif guess > number:
        print("Too high")
    else:
        print("Just right!")
        break
