bill = float(input("Bill: "))
percent = float(input("Percent: "))
tip = bill * percent / 100
print(f"Tip: ${tip:.2f}")
print(f"Total: ${bill + tip:.2f}")
