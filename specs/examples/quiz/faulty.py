import random

score = 0
for _ in range(10):
    a, b = random.randint(0, 9), random.randint(0, 9)
    for _ in range(2):
        if int(input(f"{a} + {b} = ")) == a + b:
            score += 1
            break
        print("Wrong")
    else:
        print(f"The answer to {a} plus {b} is {a + b}")
print("Score:", score)
