# yaml-language-server: $schema=../../gradeline.schema.json
# Decimals, tolerance and a table of cases.
format: 1
title: Tip calculator
program: tip.py
total: 10
solution: solution.py
samples:
  faulty.py: {cents: 0}

rubric:
  - id: dialog
    title: The dialog matches the handout
    points: 2
    checks:
      - transcript: sample.dialog

  - id: amount
    title: The tip is right
    points: 6
    checks:
      - name: Tips of 15%, 18% and 20%
        each: {bill: [18, 64.5, 1200], percent: [15, 18, 20]}
        match: {tolerance: 0.01}
        steps:
          - type: ["${bill}", "${percent}"]
          - expect: "Tip: $${bill * percent / 100}"
        hint: The tip is the bill times the percentage, divided by 100.

  - id: cents
    title: Amounts have two decimals
    points: 2
    checks:
      - name: A tip of 2.70
        steps:
          - type: ["18", "15"]
          - expect: "Tip: $2.70"
        hint: Show two digits after the point, as f"{tip:.2f}" does.
