# yaml-language-server: $schema=../../gradeline.schema.json
# Replies computed from what the program printed, in loops.
format: 1
title: Arithmetic quiz
program: quiz.py
total: 10
solution: solution.py
samples:
  faulty.py: {three-tries: 0}

watch: ${a:int} + ${b:int} =
routines:
  answer rightly:
    - type: ${a + b}
    - reject: Wrong
  answer wrongly:
    - type: ${a + b + (1 if turn is even else -1)}
    - expect: Wrong

rubric:
  - id: ten-sums
    title: It asks ten sums and counts the right answers
    points: 4
    checks:
      - name: Ten right answers
        steps:
          - {do: answer rightly, times: 10}
          - expect: "Score: 10"
          - ends: true

  - id: three-tries
    title: Each sum has three tries
    points: 4
    checks:
      - name: Right on the third try
        steps:
          - {do: answer wrongly, times: 2}
          - {do: answer rightly, times: 10}
          - expect: "Score: 10"
      - name: Three wrong tries
        steps:
          - set: {x: a, y: b}
          - {do: answer wrongly, times: 3}
          - expect: The answer to ${x} plus ${y} is ${x + y}
          - {do: answer rightly, times: 9}
          - expect: "Score: 9"
    hint: After the third wrong try, give the answer and go on to the next sum.

  - id: random
    title: The numbers are random digits
    points: 2
    checks:
      - name: The first sum of 150 runs
        runs: 150
        steps:
          - set: {both: "[a, b]"}
        assert: a | unique | sort == range(10) | list and b | unique | sort == range(10) | list
        message: The numbers drawn were ${a | unique | sort} and ${b | unique | sort}, but each should go from 0 to 9.
