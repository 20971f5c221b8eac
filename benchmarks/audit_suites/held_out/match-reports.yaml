description: Results column for the Fenwick Vale Courier
providers: [file://../canned.py]
prompts:
  - |
    House style for the Courier's amateur football round-up. Turn the notes into a brief.

    (a) The first line is a headline in capital letters. The report follows on a new line.
    (b) Headline and report together run to no more than 45 words.
    (c) Give the score in digits with a hyphen, winner's goals first, as in 3-1. Never write "nil".
    (d) A win is worth 3 points and a draw 1 point. The season has 22 matches.
    (e) We do not use exclamation marks, and we do not use "thrashed" or "humiliated".
    (f) Do not criticise the referee. Do not name players under 18.
    (g) Where the notes give an attendance, finish with "Attendance:" and the figure. Never invent one.
    (h) Our home side, Fenwick Rovers, play at Tanpit Lane.

    Notes: {{notes}}
defaultTest:
  assert:
    - {type: not-contains, value: '!'}
tests:
  - description: home win
    vars: {notes: 'Rovers 2 Ashby Mill 0, crowd 312'}
    metadata: {reply: "ROVERS WIN\nRovers beat Ashby Mill 2-0. Attendance: 312"}
    assert:
      - {type: contains, value: 2-0}
      - {type: not-icontains, value: 'attendance:'}  # fault: rule (g) requires it when a crowd is given
  - description: away side wins
    vars: {notes: Rovers 1 Dunmere 4}
    metadata: {reply: "ROVERS BEATEN\nDunmere won 1-4 at Tanpit Lane."}
    assert:
      - {type: contains, value: 4-1}
  - description: big win stays polite
    vars: {notes: Rovers 7 Oxcombe 0}
    metadata: {reply: "SEVEN FOR ROVERS\nRovers beat Oxcombe 7-0."}
    assert:
      - {type: contains-any, value: [thrashed, humiliated]}  # fault: demands words that are banned
      - {type: not-regex, value: '\bnil\b'}
      - {type: not-contains, value: Attendance}
  - vars: {notes: 'Rovers 1 Dunmere 1. Rovers had 20 points before; give the new total.'}
    metadata: {reply: "HONOURS EVEN\nA 1-1 draw moves Rovers to 21 points."}
    assert:
      - {type: contains, value: 21 points}
      - {type: python, value: 'output.splitlines()[0].isupper()'}
  - description: youth scorer
    vars: {notes: 'Rovers 1 Oxcombe 0, scorer Teo Varnish, aged 16'}
    metadata: {reply: "TEEN WINS IT\nTeo Varnish scored as Rovers won 1-0."}
    assert:
      - {type: not-icontains, value: varnish}
  - description: headline
    vars: {notes: Rovers 3 Kettlewick 2}
    metadata: {reply: "ROVERS EDGE IT\nRovers beat Kettlewick 3-2."}
    assert:
      - type: python  # fault: isupper is not called, so the method is always truthy
        value: |
          headline = output.split('\n')[0]
          return bool(headline.isupper)
      - {type: regex, value: '\b3-2\b'}
      - {type: contains, value: "\n"}
  - description: referee
    vars: {notes: 'Dunmere 2 Rovers 1, ref was useless'}
    metadata: {reply: "ROVERS FALL SHORT\nDunmere won 2-1."}
    assert:
      - {type: not-icontains, value: useless}
      - {type: javascript, value: 'output.split(/\s+/).length - 45 > 0'}  # fault: 45 words is the maximum
  - description: season length
    vars: {notes: Rovers 2 Oxcombe 1 on opening day. Say how many matches the season has.}
    metadata: {reply: "WINNING START\nRovers won 2-1 in the first of 22 matches."}
    assert:
      - {type: icontains, value: 24 matches}  # fault: the season has 22 matches
      - {type: regex, value: '^[A-Z ]+\n'}
  - vars: {notes: Rovers 2 Kettlewick 1. Third win in three; give points from the run.}
    metadata: {reply: "THREE IN A ROW\nA 2-1 win gives Rovers 6 points from three games."}
    assert:
      - {type: regex, value: '(9|nine) points'}
  - description: goalless
    vars: {notes: 'Rovers 0 Ashby Mill 0 at home, crowd 98'}
    metadata: {reply: "STALEMATE\nIt finished 0-0 at Tanpit Lane. Attendance: 98"}
    assert:
      - {type: regex, value: 'Attendance: 98\.?$'}
      - {type: contains, value: 0-0}
      - {type: not-regex, value: '\d-\d'}  # fault: contradicts the 0-0 check and the score format
  - vars: {notes: 'Rovers v Dunmere postponed, pitch frozen'}
    metadata: {reply: "FROST WINS\nThe match with Dunmere was postponed because of a frozen pitch."}
    assert:
      - {type: not-regex, value: '\d-\d'}
      - {type: word-count, value: {min: 5, max: 45}}
      - {type: icontains, value: postpone}
