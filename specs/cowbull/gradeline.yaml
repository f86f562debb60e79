# yaml-language-server: $schema=../gradeline.schema.json
# A Python package with the API of python-cowbull-game 1.1.6, as its README describes it.
#
# The README leaves open the keys of a guess's dict, how repeated digits count and how bad input is refused, so any
# reasonable choice passes. Each set-up also reads past faults that another item charges for, such as a dict in place
# of JSON or a module in place of its class. Reports show a set-up's first lines, so helpers come last.
format: 1
title: Cowbull game object
program: python_cowbull_game/
libraries: [python_digits, jsonschema]
total: 100
solution: solution

rubric:
  - id: imports
    title: The package exports the classes Game and GameObject
    points: 4
    checks:
      - name: The handout's imports give classes
        each: {name: [Game, GameObject]}
        setup: from python_cowbull_game import ${name}
        call: "'class' if isinstance(${name}, type) else type(${name}).__name__"
        satisfies: result == "class"
        message: That import gives a ${result}, but should give the class ${name}.
        hint: Import both classes in __init__.py, as in `from .GameObject import GameObject`.

  - id: new-game
    title: new_game returns the game as JSON, in the schema
    points: 12
    checks:
      - name: It returns a string
        each: {mode: normal}
        setup: &started |
          import json, time
          from python_cowbull_game import Game
          Game = getattr(Game, 'Game', Game)
          read = lambda text: json.loads(text) if isinstance(text, str) else text
          game = Game()
          state = read(game.new_game('${mode}') or game.save_game())
          wrong = lambda: [(int(digit) + 1) % 10 for digit in state['answer']]
        call: game.new_game('${mode}')
        satisfies: result is string
        message: It returned ${result}, but should return a JSON string.
        hint: Return json.dumps of the whole game.
      - name: The JSON fits the schema
        weight: 2
        each: {mode: normal}
        setup: *started
        call: state
        schema:
          type: object
          required: [key, status, ttl, answer, mode, guesses_remaining, guesses_made]
          properties:
            key: {type: string}
            status: {type: string, const: playing}
            ttl: {type: integer}
            answer: {type: array, items: {type: integer}}
            mode: {type: string, const: normal}
            guesses_remaining: {type: integer}
            guesses_made: {type: integer, const: 0}
        hint: A new game has the schema's seven fields, the status "playing" and no guesses made.
      - name: The mode may be left out
        each: {mode: normal}
        setup: *started
        call: read(game.new_game() or game.save_game())['mode']
        satisfies: result in ["easy", "normal", "hard"]
        message: The game's mode is ${result | repr}, but should be easy, normal or hard.
        hint: The handout also calls g.new_game() without a mode. Give the parameter a default.
      - name: A second game starts afresh
        each: {mode: normal}
        setup: *started
        call: "[game.guess(*wrong()), read(game.new_game('${mode}') or game.save_game()), state][1:]"
        satisfies: >-
          (result[0].guesses_made | default(0)) == (result[1].guesses_made | default(0))
          and result[0].guesses_remaining == result[1].guesses_remaining
        message: The second game began as ${result[0]}, with other counts of guesses than the first.
        hint: Reset both counts in new_game.
      - name: Two Game objects keep their own games
        each: {mode: normal}
        setup: *started
        call: "[state['mode'], Game().new_game('hard'), read(game.save_game())['mode']][::2]"
        satisfies: result[0] == result[1]
        message: Starting a game in another Game changed this one's mode from ${result[0]} to ${result[1]}.
        hint: Keep the game on self, not on the class or in a global.

  - id: modes
    title: Easy, normal and hard have their digits and guesses
    points: 8
    checks:
      - name: The three modes
        each:
          - {mode: easy, digits: 3, guesses: 15}
          - {mode: normal, digits: 4, guesses: 10}
          - {mode: hard, digits: 6, guesses: 6}
        setup: *started
        call: &size "[state['mode'], len(state['answer']), state['guesses_remaining']]"
        satisfies: &right-size result == [mode, digits, guesses]
        message: &wrong-size >-
          The game is in mode ${result[0] | repr} with ${result[1]} digits and ${result[2]} guesses, but should be in
          mode '${mode}' with ${digits} digits and ${guesses} guesses.
      - name: There is no other mode
        setup: |
          from python_cowbull_game import Game
          game = getattr(Game, 'Game', Game)()
          try:
              started = game.new_game('impossible')
          except Exception:
              started = None
        call: started
        satisfies: result | repr is not matching(".*mode\\W+impossible.*answer.*|.*answer.*mode\\W+impossible.*")
        message: It started a game in the mode 'impossible'.
        hint: Raise ValueError for a mode that is not in game_modes.

  - id: answer
    title: The answer is random digits from 0 to 9
    points: 5
    checks:
      - name: 60 games
        each: {mode: hard}
        setup: *started
        call: >-
          sorted({int(digit) for _ in range(60) for digit in read(game.new_game('${mode}') or game.save_game())['answer']})
        satisfies: result == range(10) | list
        message: The answers of 60 games used ${result}, but should use each digit from 0 to 9 and nothing else.
        hint: Draw a new answer for each game, with random.randint(0, 9) for each digit.

  - id: key
    title: Each game has a new UUID key and a time to expire
    points: 6
    checks:
      # A field that is missing has cost its points under new-game.
      - name: The key is a UUID
        each: {mode: normal}
        setup: *started
        call: state
        satisfies: >-
          result.key is undefined
          or result.key is matching("(?i)[0-9a-f]{8}-?[0-9a-f]{4}-?4[0-9a-f]{3}-?[89ab][0-9a-f]{3}-?[0-9a-f]{12}")
        message: The key is ${result.key | repr}, but should be a version 4 UUID.
        hint: Use str(uuid.uuid4()).
      - name: A new game has a new key
        each: {mode: normal}
        setup: *started
        call: "[state.get('key'), read(game.new_game('${mode}') or game.save_game()).get('key')]"
        satisfies: result[0] is none or result[0] != result[1]
        message: Two games both had the key ${result[0] | repr}.
        hint: Make the key inside new_game.
      - name: The ttl is a time in the future
        each: {mode: normal}
        setup: *started
        call: "[state.get('ttl'), float(state.get('ttl', 'inf')) > time.time()]"
        satisfies: result[1]
        message: The ttl is ${result[0]}, which as a Unix time has already passed.
        hint: The ttl is the time at which the game expires, such as int(time.time()) + 3600.

  - id: properties
    title: digits_required, guesses_allowed and key describe the game
    points: 6
    checks:
      - name: They hold after a guess
        each:
          - {mode: easy, name: digits_required, value: "len(state['answer'])"}
          - {mode: hard, name: digits_required, value: "len(state['answer'])"}
          - {mode: easy, name: guesses_allowed, value: "state['guesses_remaining']"}
          - {mode: hard, name: guesses_allowed, value: "state['guesses_remaining']"}
          - {mode: normal, name: key, value: "state.get('key', game.key)"}
        setup: *started
        call: "[game.guess(*wrong()), game.${name}, ${value}][1:]"
        satisfies: result[0] == result[1]
        message: game.${name} is ${result[0] | repr}, but should be ${result[1] | repr}.
        hint: Each is a @property that a guess does not change.
      - name: The two numbers are get only
        setup: |
          from python_cowbull_game import Game
          game = getattr(Game, 'Game', Game)()
          game.new_game('normal')
          changed = []
          for name in ('digits_required', 'guesses_allowed'):
              try:
                  setattr(game, name, 99)
                  changed += [name] if getattr(game, name) == 99 else []
              except Exception:
                  pass
        call: changed
        satisfies: not result
        message: We could set ${result | join(" and ")} to 99.
        hint: Use @property without a setter.

  - id: counting
    title: A guess gives its bulls and cows
    points: 18
    checks:
      - name: It returns a dict
        each: {mode: normal}
        setup: *started
        call: "[game.guess(*wrong())]"
        satisfies: result[0] is mapping and "$object" not in result[0]
        message: guess returned ${result[0] | repr}, but should return a dict.
      - name: Bulls and cows
        # Places past the answer's end stand for digits that it does not hold.
        each:
          - {places: "4, 5, 6, 7", bulls: 0, cows: 0}
          - {places: "0, 5, 6, 7", bulls: 1, cows: 0}
          - {places: "4, 5, 6, 3", bulls: 1, cows: 0}
          - {places: "3, 5, 6, 7", bulls: 0, cows: 1}
          - {places: "4, 5, 6, 0", bulls: 0, cows: 1}
          - {places: "0, 2, 1, 7", bulls: 1, cows: 2}
          - {places: "4, 1, 2, 3", bulls: 3, cows: 0}
          - {places: "1, 2, 3, 0", bulls: 0, cows: 4}
        setup: |
          import json
          from python_cowbull_game import Game
          read = lambda text: json.loads(text) if isinstance(text, str) else text
          game = getattr(Game, 'Game', Game)()
          for mode in ['normal', 'easy', 'hard'] * 100:  # until four different digits come up
              answer = [int(digit) for digit in read(game.new_game(mode) or game.save_game())['answer']]
              if len(set(answer)) == len(answer) == 4:
                  break
          digits = answer + [digit for digit in range(10) if digit not in answer]
          guess = [digits[place] for place in (${places})]
          reply = read(game.guess(*guess))
          def count(word, part):  # a number or a list under a key with the word, or else marks for each digit
              if isinstance(part, dict):
                  for key, value in part.items():
                      if word in str(key).lower() and isinstance(value, int):
                          return int(value)
                  for key, value in part.items():
                      if word in str(key).lower() and isinstance(value, (list, tuple, set)):
                          return sum(item is not False and item is not None for item in value)
                  totals = [count(word, value) for value in part.values()]
                  return sum(totals) if set(map(str, part)) <= set('0123456789') else max(totals, default=0)
              if isinstance(part, (list, tuple)):
                  return sum(count(word, item) for item in part)
              return int(str(getattr(part, 'name', part)).lower() == word)
        call: "[answer, guess, reply, count('bull', reply), count('cow', reply)]"
        satisfies: result[3:] == [bulls, cows]
        message: >-
          With the answer ${result[0]}, the guess ${result[1]} has bulls: ${bulls}, cows: ${cows}.
          Yours gave bulls: ${result[3]}, cows: ${result[4]}, in ${result[2] | repr}.
        hint: >-
          A bull is a right digit in the right place; a cow is a right digit in a wrong place. Name them in the dict,
          as in {'bulls': 1, 'cows': 2}.

  - id: turns
    title: A guess takes one turn
    points: 6
    checks:
      - name: Two guesses
        each: {mode: normal}
        setup: *started
        call: "[game.guess(*wrong()), game.guess(*wrong()), state, read(game.save_game())][2:]"
        satisfies: >-
          (result[1].guesses_made is undefined or result[1].guesses_made == result[0].guesses_made + 2)
          and (result[1].guesses_remaining is undefined or result[1].guesses_remaining == result[0].guesses_remaining - 2)
        message: >-
          Two guesses took guesses_made from ${result[0].guesses_made} to ${result[1].guesses_made}, and
          guesses_remaining from ${result[0].guesses_remaining} to ${result[1].guesses_remaining}.
        hint: Each guess adds 1 to guesses_made and takes 1 from guesses_remaining.

  - id: winning
    title: Guessing the answer wins
    points: 8
    checks:
      - name: The answer wins, on any turn
        weight: 2
        each: {mode: hard, misses: ["0", "2", "allowed - 1"]}
        setup: &played |
          import json
          from python_cowbull_game import Game
          read = lambda text: json.loads(text) if isinstance(text, str) else text
          game = getattr(Game, 'Game', Game)()
          state = read(game.new_game('${mode}') or game.save_game())
          answer, allowed = [int(digit) for digit in state['answer']], state['guesses_remaining']
          wrong = answer[:-1] + [min(set(range(10)) - set(answer))]
          def status_after(*guesses):  # as the last guess reports it, or else as it is saved
              for guess in guesses:
                  reply = game.guess(*guess)
              said = reply.get('status') if isinstance(reply, dict) else None
              return said if said in ('playing', 'won', 'lost') else read(game.save_game())['status']
          def changes_by(guess):
              before = read(game.save_game())
              try:
                  game.guess(*guess)
              except Exception:
                  pass
              after = read(game.save_game())
              return [name for name in ('status', 'guesses_made', 'guesses_remaining') if before.get(name) != after.get(name)]
        call: status_after(*[wrong] * (${misses}), answer)
        satisfies: result == "won"
        message: The status is ${result | repr}, but should be 'won'.
        hint: Set the status to "won" when every digit is a bull, also on the last turn.
      - name: One wrong digit does not win
        each: {mode: normal}
        setup: *played
        call: status_after(wrong)
        satisfies: result != "won"
        message: The status is 'won', although the last digit was wrong.
      - name: A guess of the wrong length does not win
        each: {mode: normal, guess: ["answer[:-1]", "answer + wrong[-1:]"]}
        setup: *played
        call: "[changes_by(${guess}), answer, ${guess}, read(game.save_game()).get('status')][1:]"
        satisfies: result[2] != "won"
        message: With the answer ${result[0]}, the guess ${result[1]} won the game.
        hint: Refuse a guess that does not have digits_required digits, for example with ValueError.

  - id: losing
    title: Running out of guesses loses
    points: 8
    checks:
      - name: The last wrong guess loses
        each: {mode: [easy, hard]}
        setup: *played
        call: "[allowed, status_after(*[[(digit + 1) % 10 for digit in answer]] * allowed)]"
        satisfies: result[1] == "lost"
        message: After all ${result[0]} guesses were wrong, the status is ${result[1] | repr}, but should be 'lost'.
        hint: Set the status to "lost" in the guess that takes guesses_remaining to 0.

  - id: game-over
    title: A finished game takes no more guesses
    points: 3
    checks:
      # A game that did not finish has cost its points under winning or losing.
      - name: A guess after the end changes nothing
        each:
          - {mode: normal, ending: won, guesses: answer, next: wrong}
          - {mode: hard, ending: lost, guesses: "*[[(digit + 1) % 10 for digit in answer]] * allowed", next: answer}
        setup: *played
        call: "[status_after(${guesses}), changes_by(${next})]"
        satisfies: result[0] != ending or not result[1]
        message: After the game was ${ending}, another guess changed its ${result[1] | join(" and ")}.
        hint: Test the status at the start of guess.

  - id: save-load
    title: A game can be saved and loaded
    points: 8
    checks:
      - name: save_game returns a string
        each: {mode: normal}
        setup: *started
        call: game.save_game()
        satisfies: result is string
        message: It returned ${result}, but should return a JSON string.
      - name: A game that is loaded is saved the same
        each:
          - {status: playing, remaining: 2}
          - {status: won, remaining: 0}
          - {status: lost, remaining: 0}
        setup: |
          import json
          from python_cowbull_game import Game
          read = lambda text: json.loads(text) if isinstance(text, str) else text
          Game = getattr(Game, 'Game', Game)
          first, second = Game(), Game()
          saved = read(first.new_game('hard') or first.save_game())
          saved.update(status='${status}', guesses_made=saved['guesses_remaining'] - ${remaining}, guesses_remaining=${remaining})
          if 'ttl' in saved:
              saved['ttl'] = int(saved['ttl']) - 7
          second.load_game(json.dumps(saved))
        call: "[saved, read(second.save_game())]"
        satisfies: result[0] == result[1]
        message: We loaded ${result[0]}, and it saved ${result[1]}.
        hint: load_game must restore all seven fields, and save_game must write them all.
      - name: A loaded game plays on like the original
        each: {guess: [wrong, answer]}
        setup: |
          import json
          from python_cowbull_game import Game
          read = lambda text: json.loads(text) if isinstance(text, str) else text
          first, second = (getattr(Game, 'Game', Game)() for _ in range(2))
          answer = [int(digit) for digit in read(first.new_game('easy') or first.save_game())['answer']]
          wrong = [(digit + 1) % 10 for digit in answer]
          first.guess(*wrong)
          second.new_game('hard')
          second.load_game(json.dumps(read(first.save_game())))
          first.guess(*${guess}), second.guess(*${guess})
        call: "[{**read(game.save_game()), 'ttl': 0} for game in (first, second)]"
        satisfies: result[0] == result[1]
        message: Apart from the ttl, the original is now ${result[0]}, but the loaded game is ${result[1]}.
        hint: load_game must replace the whole game in progress.
      - name: The status that a guess reports is saved
        each:
          - {mode: normal, guesses: answer}
          - {mode: hard, guesses: "*[[(digit + 1) % 10 for digit in answer]] * allowed"}
        setup: *played
        call: "[status_after(${guesses}), read(game.save_game()).get('status')]"
        satisfies: result[0] == result[1]
        message: The guess reported the status ${result[0] | repr}, but ${result[1] | repr} was saved.

  - id: game-object
    title: GameObject reads, checks and writes the JSON
    points: 4
    checks:
      - name: from_json sets the properties, and to_json gives them back
        setup: &object |
          import json, sys
          from python_cowbull_game import Game
          saved = {'key': '615fd368-2143-47da-a2a2-f41d1c05ddd0', 'status': 'playing', 'ttl': 4102444800,
                   'answer': [6, 1, 4, 7], 'mode': 'normal', 'guesses_remaining': 7, 'guesses_made': 3}
          modules = [module for name, module in list(sys.modules.items()) if name.startswith('python_cowbull_game')]
          found = [module.GameObject for module in modules if isinstance(getattr(module, 'GameObject', None), type)]
          assert found, 'the package has no class GameObject'
          game_object = found[0]()
          read = lambda text: json.loads(text) if isinstance(text, str) else text
          def refuses(**changes):
              try:
                  game_object.from_json(json.dumps({**saved, **changes}))
                  return any(read(game_object.to_json()).get(name) != changes[name] for name in changes)
              except Exception:
                  return True
        call: >-
          [game_object.from_json(json.dumps(saved)), saved, read(game_object.to_json()),
          {name: saved[name] if name == 'answer' else getattr(game_object, name) for name in saved}][1:]
        satisfies: result[0] == result[1] and result[0] == result[2]
        message: After from_json of ${result[0]}, to_json gave ${result[1]}, and the properties are ${result[2]}.
      - name: It lists the modes, the states and the schema
        setup: *object
        call: >-
          [sorted(game_object.game_modes), sorted(game_object.game_states), sorted(game_object.schema['properties'])]
        satisfies: >-
          not ["easy", "normal", "hard"] | without(result[0]) and result[1] == ["lost", "playing", "won"]
          and not ["key", "status", "ttl", "answer", "mode", "guesses_remaining", "guesses_made"] | without(result[2])
        message: >-
          game_modes has ${result[0]}, game_states has ${result[1]}, and the schema has ${result[2]}. They should have
          the handout's three modes, three states and seven fields.
      - name: JSON that breaks the schema is refused
        each: {change: ["key=5", "guesses_remaining='many'"]}
        setup: *object
        call: refuses(${change})
        satisfies: result
        message: from_json took a game with ${change}.
        hint: Check the JSON against the schema, and raise an exception if it does not fit.

  - id: custom-modes
    title: A subclass of GameObject adds modes
    points: 4
    checks:
      - name: The handout's crazy and mega
        each:
          - {mode: crazy, digits: 10, guesses: 10}
          - {mode: mega, digits: 5, guesses: 3}
        setup: &custom |
          import json, sys
          from python_cowbull_game import Game
          modules = [module for name, module in list(sys.modules.items()) if name.startswith('python_cowbull_game')]
          found = [module.GameObject for module in modules if isinstance(getattr(module, 'GameObject', None), type)]
          assert found, 'the package has no class GameObject'
          class Custom(found[0]):
              game_modes = ['easy', 'normal', 'hard', 'crazy', 'mega']
              digits_used = {'easy': 3, 'normal': 4, 'hard': 6, 'crazy': 10, 'mega': 5}
              guesses_allowed = {'easy': 15, 'normal': 10, 'hard': 6, 'crazy': 10, 'mega': 3}
              def __init__(self):
                  super().__init__()
          game, second = (getattr(Game, 'Game', Game)(game_object=Custom) for _ in range(2))
          read = lambda text: json.loads(text) if isinstance(text, str) else text
          state = read(game.new_game('${mode}') or game.save_game())
        call: *size
        satisfies: *right-size
        message: *wrong-size
        hint: Make each game from the class passed as game_object, and read the three tables from that class.
      - name: A game in a custom mode can be loaded
        each: {mode: mega}
        setup: *custom
        call: "[second.load_game(json.dumps(state)), second.guess(*map(int, state['answer']))][1]"
        satisfies: result is not none
        message: After loading the game, a guess of its five digits returned nothing.
        hint: load_game must also use the class passed as game_object.
