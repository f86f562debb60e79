
# Letter case, spacing, punctuation and extra lines cost nothing, unless you ask:
# match: {exact: true}
# Beside a `transcript`, `never: TEXT` forbids a message wherever the dialog does not show it.

# `gradeline record` adds an item while you play the solution. `gradeline verify` tests them all.
rubric:
  - id: ID
    title: TITLE
    points: 1
    checks:
      - CHECK

# More kinds of item. Move one up into the rubric, and take away its # signs.
#  - id: function
#    points: 5
#    checks:
#      - call: CALL  # put in real arguments
#        compare: solution
#  - id: loop
#    points: 1
#    checks:
#      - {source: loop, message: Use a loop.}
#  - {id: style, title: The code is tidy, points: 2, manual: true}
