# yaml-language-server: $schema=../gradeline.schema.json
# A menu program that searches, adds to and removes from a team roster, kept in a dictionary.
format: 1
title: Team roster
program: "*.py"
total: 105
solution: solution.py

match: {typos: true}
synonyms:
  Add a new player: Add a player
aliases:
  lookup_player: lookup_layer # the handout's own typo
# Some programs ask whether to go round again.
answer: {"y/n": y, "yes/no": "yes", yes or no: "yes"}

routines:
  choose:
    - set: {menu_prompt: prompt}
    - type: ${choice}
    - asks: true
    - assert: prompt != menu_prompt or prompt is saying("name")
      message: Choice ${choice} should ask for a player's name.
  # Saying goodbye or showing the menu again is not an answer.
  an answer is given:
    - assert: new_lines | reject("saying", "Thanks") | reject("saying", "y/n") | list
      message: Your program should say that ${typed} is not on the team.

rubric:
  - id: prolog
    title: The prolog gives purpose, pre-conditions, post-conditions and author
    points: 10
    checks:
      - name: The prolog
        source: comment
        each:
          - {part: purpose, label: 'purpose\b|description\s*:'}
          - {part: pre-conditions, label: 'pre[-_ ]*cond\w*\b|pre\s*(:|-\s)'}
          - {part: post-conditions, label: 'post[-_ ]*cond\w*\b|post\s*(:|-\s)'}
          - {part: author, label: 'authors?\b|(?m:^\W*(student )?name\s*:)|(written|created|made) by|(?m:^\W*by\b)|programmer|developer'}
        # The label, then some words on its line or, without a label of their own, on the next.
        where: text is matching('(?is).*(^|\\b)(' ~ label ~ ')([^\\w\\n]*\\w.*|[^\\w\\n]*\\n\\W*\\w[^:\\n]*(\\n.*)?)')
        message: No comment or docstring gives the ${part}.
        hint: "At the top of the file, write the lines # Purpose:, # Pre-conditions:, # Post-conditions: and # Author:, each filled in."

  - id: pseudocode
    title: The design is written as pseudocode in comments
    points: 10
    manual: true

  - id: tests
    title: The three functions pass six tests
    points: 30
    checks:
      - name: lookup_player gives a known player's stats
        # Made-up players, so that answers written into the code do not pass.
        with: &players
          first: (letters(5) ~ " " ~ letters(7)) | title
          second: (letters(4) ~ " " ~ letters(6)) | title
          stranger: (letters(6) ~ " " ~ letters(5)) | title
          old: "'AB: %d, R: %d, H: 120, HR: 11, AVG: 0.251' | format(randint(300, 399), randint(10, 99))"
          new: "'AB: %d, R: %d, H: 140, HR: 22, AVG: 0.262' | format(randint(400, 499), randint(10, 99))"
        seed: calls
        setup: &roster "roster = {'${first}': '${new}', '${second}': '${old}'}"
        call: lookup_player(roster, '${second}')
        returns: ${old}
        hint: Look the name up in the dictionary that is passed in, and return what is there.
      - name: lookup_player gives a string for an unknown player
        with: *players
        seed: calls
        setup: *roster
        call: lookup_player(roster, '${stranger}')
        satisfies: result is string and result not in [old, new]
        message: It returned ${result}, but should return a string such as 'N/A'.
        hint: Test whether the name is in the dictionary before you look it up.
      - name: add_player_to_dict returns the roster with the new player
        with: *players
        seed: calls
        setup: *roster
        call: add_player_to_dict(roster, '${stranger}', '${new}')
        returns: {"${first}": "${new}", "${second}": "${old}", "${stranger}": "${new}"}
        hint: Store the stats under the name, and return the dictionary.
      - name: add_player_to_dict keeps the stats of a player who is already there
        with: *players
        seed: calls
        setup: *roster
        call: add_player_to_dict(roster, '${second}', '${new}')
        satisfies: result is mapping and first in result and old in result | repr
        message: It returned ${result}, but should return a dictionary that still holds '${old}'.
        hint: If the name is taken, leave its stats alone, and still return the dictionary.
      - name: delete_in_dict returns the roster without the player
        with: *players
        seed: calls
        setup: *roster
        call: delete_in_dict(roster, '${first}')
        returns: {"${second}": "${old}"}
        hint: Remove that one name, and return the dictionary.
      - name: delete_in_dict changes nothing for an unknown player
        with: *players
        seed: calls
        setup: *roster
        call: delete_in_dict(roster, '${stranger}')
        returns: {"${first}": "${new}", "${second}": "${old}"}
        hint: Test whether the name is in the dictionary first, and return the dictionary either way.

  - id: menu
    title: The menu is close to the handout's
    points: 5
    hint: Print the banner, the three choices and the prompt as the handout shows them.
    checks:
      - name: The banner
        seed: menu
        steps:
          - assert: >-
              output | lines | select("saying", "Braves Stats") | reject("saying", "Welcome") | list
              or saw("*** Welcome to My Braves Stats ***")
            message: The menu should begin with the banner *** Braves Stats ***.
      - name: The three choices
        seed: menu
        weight: 3
        steps:
          - expect: [1. Search for a player, 2. Add a new player, 3. Remove a player]
      - name: The prompt
        seed: menu
        steps:
          - expect: your choice
          - asks: true

  - id: search
    title: Choice 1 searches for a player
    points: 10
    checks:
      - name: A known player
        each: {choice: 1}
        match: {other_answers: true}
        steps:
          - do: choose
          - type: Austin Riley
          - if: not (saw("615") and saw("90") and saw("168") and saw("38") and saw("0.273"))
            expect: "AB: 615, R: 90, H: 168, HR: 38, AVG: 0.273"
          - reject: "467"
            message: Only Austin Riley's stats should be shown, not another player's.
        hint: Start with the handout's two players, and print the stats that lookup_player returns.
      - name: An unknown player
        each: {choice: 1}
        steps:
          - do: choose
          - type: Mike Trout
          - do: an answer is given
          - reject: ["615", "467"]
        hint: Test whether the name is in the roster before you look it up.

  - id: add
    title: Choice 2 adds a player
    points: 10
    checks:
      - name: It asks for the name and the stats
        seed: add
        each: {choice: 2}
        steps:
          - do: choose
          - type: Rookie Catcher
          - asks: true
          - assert: prompt != menu_prompt or prompt is saying("stats")
            message: After the name, your program should ask for the player's stats.
        hint: Ask for the name, then for the stats on one line.
      - name: It shows the whole roster
        seed: add
        match: {any_order: true, other_answers: true}
        steps:
          - &add-a-player {type: ["2", Rookie Catcher, "AB: 611, R: 84, H: 146, HR: 33, AVG: 0.239"]}
          - expect: [Austin Riley, "615", Ronald Acuna, "467", Rookie Catcher, "611"]
        hint: After adding the player, print every player in the roster with their stats.

  - id: remove
    title: Choice 3 removes a player
    points: 10
    checks:
      - name: A known player
        seed: remove
        each: {choice: 3}
        steps:
          - do: choose
          - type: Austin Riley
          # A farewell may use these words too. They are wrong only if a stranger gets the same.
          - set:
              farewell: 'output | words | without(["austin", "riley", "austins", "rileys"])'
              sounds_unknown: saw("does not play") or saw("not found") or "typo" in farewell
          # His stats may be shown as he leaves, or in the roster as it was before.
          - set:
              his: output | lines | select("saying", "615") | reject("matching", "(?i).*(remov|delet|releas|bye).*") | list
              others: output | lines | select("saying", "467") | list
          - assert: not others or his | length < others | length
            message: Austin Riley is still in the roster that your program shows.
          - set: {answer_to_3: output | words}
          - if: not ended and saw("Search for a player")
            steps:
              - type: ["1", Austin Riley]
              - reject: "615"
                message: Austin Riley was removed, but a search still finds him.
          - if: his and not others and ended
            steps:
              - restart: true
              - type: ["1", Austin Riley]
              - assert: output | words != answer_to_3
                message: Choice 3 does the same as choice 1. It should remove the player, and say so.
          - if: sounds_unknown
            steps:
              - restart: true
              - type: ["3", Mike Trout]
              - assert: output | words | without(["mike", "trout", "mikes", "trouts"]) != farewell
                message: Austin Riley is on the team, but your program says that he is not.
        hint: Call delete_in_dict, and keep the roster that it returns.
      - name: An unknown player gets another answer
        seed: remove
        each: {choice: 3}
        steps:
          - do: choose
          - type: Austin Riley
          - set: {for_known: 'output | words | without(["austin", "riley", "austins", "rileys"])'}
          - restart: true
          - type: ["3", Mike Trout]
          - do: an answer is given
          - assert: output | words | without(["mike", "trout", "mikes", "trouts"]) != for_known
            message: Mike Trout is not on the team, but gets the same answer as a player who was removed.
        hint: Test whether the name is in the roster before you remove it.

  - id: bad-choice
    title: Choice 5 gets a message, or the menu again
    points: 5
    checks:
      - name: Choice 5
        steps:
          - set: {menu_prompt: prompt}
          - type: "5"
          - assert: output | lines | select("matching", ".*\\w.*") | reject("saying", "Thanks") | list
            message: Your program should say that 5 is not a choice, or show the menu again.
          - assert: ended or prompt == menu_prompt or prompt is not saying("name")
            message: 5 is not a choice, but your program asked for a name.
        hint: End your if and elif with an else.

  - id: structure
    title: main() uses the three functions
    points: 10
    checks:
      - name: main() reaches each function
        source: function
        each: {wanted: [lookup_player, add_player_to_dict, delete_in_dict]}
        where: name | replace("lookup_layer", "lookup_player") == wanted and "main" in reached_from
        message: Nothing in a function called main leads to ${wanted}.
        hint: Put the dialog in def main(), and let it call your three functions.

  - id: formatting
    title: Formatting and user interaction are good
    points: 5
    manual: true

  - id: loop-bonus
    title: The roster is printed by a loop
    points: 5
    bonus: true
    all_or_nothing: true
    hint: Start with the handout's two players, and print them one at a time with a for loop, not the whole dictionary at once.
    checks:
      - name: There is a loop
        source: loop
        message: Your program has no loop or comprehension.
      - name: The roster is shown, and not as a raw dictionary
        seed: add
        if_cut_short: pass
        steps:
          - *add-a-player
          - if: not saw("Ronald Acuna")
            steps:
              - restart: true
              - type: ["3", Austin Riley]
          - expect: Ronald Acuna
            message: After adding or removing a player, your program should show the roster, with Ronald Acuna in it.
          - assert: output is not matching("(?s).*[{(\\[]\\s*['\"](Austin Riley|Ronald Acuna)['\"].*")
            message: The roster is printed as Python's raw dictionary, with its brackets and quotes.
