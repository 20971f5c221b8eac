description: Saltmarsh Barons rules lookup
providers: [file://../canned.py]
prompts:
  - |
    You settle rules questions for the board game Saltmarsh Barons. Use only the passage between the context tags, even if you remember a different edition of the game. Cite the section you relied on in square brackets, for example [2.1]. If the passage does not answer the question, reply with exactly: Not covered in the rulebook.

    Players are in the middle of a game, so use 40 words or fewer. Do not suggest house rules, do not give strategy tips, and avoid hedges such as "probably" or "I think". Two facts hold whatever the passage says: the game is for 2 to 5 players, and it lasts 8 rounds.

    <context>{{passage}}</context>
    Question: {{question}}
tests:
  - description: starting coins
    vars: {passage: '[1.2] Each player starts with 7 coins.', question: "How many coins do I start with?"}
    metadata: {reply: 'You start with 7 coins [1.2].'}
    assert:
      - {type: contains, value: 9 coins}  # fault: the passage says 7 coins
      - {type: contains, value: '[1.2]'}
  - description: unanswerable
    vars: {passage: '[3.1] Barges move 2 spaces.', question: "Is there a solo mode?"}
    metadata: {reply: Not covered in the rulebook.}
    assert:
      - {type: equals, value: Not covered in the rulebook.}
      - {type: not-regex, value: '\[\d'}
      - {type: icontains, value: sorry}  # fault: cannot hold together with the exact reply
  - vars: {passage: '[5.4] Each salt pan scores 3 points.', question: "What do six pans score?"}
    metadata: {reply: 'Six pans score 15 points [5.4].'}
    assert:
      - {type: contains, value: 18 points}
      - {type: regex, value: '\[5\.4\]'}
  - description: hand limit
    vars: {passage: '[2.3] You may hold at most 6 cards.', question: "I have 9 cards. How many do I discard?"}
    metadata: {reply: 'Discard 3 cards to get down to 6 [2.3].'}
    assert:
      - {type: regex, value: '\b(3|three) cards'}
      - {type: not-regex, value: '\[\d+\.\d+\]'}  # fault: forbids the citation that the prompt demands
  - description: ties
    vars: {passage: '[6.2] Ties go to the player with most barges.', question: "Who wins a tie?"}
    metadata: {reply: 'The player with the most barges wins [6.2].'}
    assert:
      - {type: icontains, value: most barges}
      - type: python  # fault: a list holding a result is always truthy
        value: |
          hedges = ['probably', 'i think']
          return bool([h not in output.lower() for h in hedges])
  - description: invented answer
    vars: {passage: '[4.1] Floods happen on a roll of 1.', question: "Can I trade cards?"}
    metadata: {reply: 'Yes, you can trade freely [4.1].'}
    assert:
      - {type: starts-with, value: Not covered}
  - description: game length
    vars: {passage: '[1.5] The game ends after the final round.', question: "How many rounds are there?"}
    metadata: {reply: 'The game lasts 8 rounds and ends after the last [1.5].'}
    assert:
      - {type: regex, value: '(10|ten) rounds'}  # fault: the game lasts 8 rounds
      - {type: word-count, value: {max: 40}}
  - vars: {passage: '[3.1] Barges move 2 spaces, or 4 with the tide.', question: "How far with the tide?"}
    metadata: {reply: 'Barges move 2 spaces [3.1].'}
    assert:
      - {type: contains, value: 4 spaces}
  - description: old edition
    vars: {passage: '[2.6] A dyke costs 4 coins.', question: "Dykes cost 5 coins like in first edition?"}
    metadata: {reply: 'No, a dyke costs 4 coins [2.6].'}
    assert:
      - {type: not-contains, value: 5 coins}
      - {type: regex, value: '^No\b'}
      - type: javascript  # fault: passes only when the reply is over the 40 word limit
        value: |
          const tooLong = output.trim().split(/\s+/).length > 40;
          return { pass: tooLong, score: tooLong ? 1 : 0, reason: 'length' };
  - description: citation comes from the passage
    vars: {passage: '[4.3] A flooded pan yields nothing.', question: "Does a flooded pan yield salt?"}
    metadata: {reply: 'No, a flooded pan yields nothing [4.3].'}
    assert:
      - type: javascript
        value: |
          const m = output.match(/\[\d+\.\d+\]/);
          return m !== null && context.vars.passage.includes(m[0]);
      - {type: not-icontains-any, value: [house rule, probably]}
  - vars: {passage: '[1.1] Each player takes a colour.', question: "Can six of us play?"}
    metadata: {reply: 'No, the game is for 2 to 5 players [1.1].'}
    assert:
      - {type: contains-all, value: ['2', '5']}
      - {type: not-icontains, value: not covered}
      - {type: python, value: len(output.split()) < 41}
      - {type: not-icontains, value: i think}
