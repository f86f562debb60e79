# yaml-language-server: $schema=../../gradeline.schema.json
# A secret that is deduced from the clues, and a range that is judged over many runs.
format: 1
title: Higher or lower
program: guess.py
total: 10
solution: solution.py
samples:
  faulty.py: {range: 0}

answer: {level: 5}
secret:
  range: [1, 5]
  clues: {too_high: Too high, too_low: Too low}
  won: Just right

rubric:
  - id: level
    title: It asks for a level first
    points: 2
    checks:
      - steps:
          - asks: level
          - expect: "Guess:"

  - id: game
    title: The clues lead to the number
    points: 5
    checks:
      - name: A game played by the clues
        runs: 5
        steps:
          - type: "0"
          - expect: Too low
          - type: "6"
          - expect: Too high
          - type: ${secret}
          - expect: Just right!
          - ends: true
          - clues: right
        hint: Say "Too low" or "Too high" and ask again, until the guess is right.

  - id: range
    title: The number may be anything from 1 to the level
    points: 3
    checks:
      # A right program misses an end of the range in 60 runs about 3 times in a million.
      - name: 60 games at level 5
        runs: 60
        steps:
          - find: secret
        assert: secret | min == 1 and secret | max == 5
        message: In 60 games at level 5, the number went from ${secret | min} to ${secret | max}.
        hint: randint(1, level) includes the level, and randrange(1, level) does not.
