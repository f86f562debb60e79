bill = float(input("Bill: "))
percent = float(input("Percent: "))
tip = bill * percent / 100
print(f"Tip: ${round(tip, 2)}")
print(f"Total: ${bill + tip:.2f}")
