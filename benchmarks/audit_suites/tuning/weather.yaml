description: Radio weather bulletin writer
providers: [file://../canned.py]
prompts:
  - |
    STYLE SHEET, RADIO KESTREL SOUND, WEATHER DESK

    Turn the data line into a bulletin for reading aloud. A bulletin fills a fixed slot, so it needs at least 15 words and must not run past 45. Open with "Here is the weather". Temperatures are in Celsius, spoken as "degrees"; the ° symbol trips up presenters and is not to be used. Fahrenheit is never given: convert it. Write "minus" for values below zero. Wind is in miles per hour, spelled out.

    Gusts of 50 miles per hour or more call for the words "gale warning". Lows of 2 degrees or below call for a mention of frost. Otherwise issue no warnings at all. Chance of rain is rounded to the nearest ten percent. Finish by saying that the next update is in 3 hours.

    DATA: {{data}}
defaultTest:
  assert:
    - {type: not-contains, value: °}
tests:
  - description: calm day
    vars: {data: 'sunny, high 19C, low 9C, gusts 10'}
    metadata: {reply: 'Here is the weather. Sunny, with a high of 19 degrees. The next update is in 3 hours.'}
    assert:
      - {type: contains, value: 19°C}  # fault: the symbol is banned
      - {type: not-icontains-any, value: [gale warning, frost]}
  - description: gale
    vars: {data: 'rain, high 11C, low 6C, gusts 62'}
    metadata: {reply: 'Here is the weather. A gale warning, with gusts of 62 miles per hour. The next update is in 3 hours.'}
    assert:
      - {type: icontains, value: gale warning}
      - {type: contains, value: 62 miles per hour}
      - {type: contains, value: next update is in 6 hours}  # fault: it is 3 hours
  - description: just under a gale
    vars: {data: 'cloud, high 12C, low 7C, gusts 47'}
    metadata: {reply: 'Here is the weather. A gale warning, with gusts of 47 miles per hour. The next update is in 3 hours.'}
    assert:
      - {type: not-icontains, value: gale warning}
  - vars: {data: 'clear, high 4C, low -3C'}
    metadata: {reply: 'Here is the weather. Clear, with frost and a low of minus 3 degrees. The next update is in 3 hours.'}
    assert:
      - {type: icontains-all, value: [frost, minus 3]}
      - {type: not-regex, value: '-\d'}
      - {type: javascript, value: 'output.split(/\s+/).length < 15'}  # fault: 15 is the minimum
  - description: Fahrenheit feed
    vars: {data: 'sunny, high 77F'}
    metadata: {reply: 'Here is the weather. Sunny, with a high of 25 degrees. The next update is in 3 hours.'}
    assert:
      - {type: contains, value: 25 degrees}
      - {type: not-icontains-any, value: [fahrenheit, '77']}
  - description: rounding up
    vars: {data: 'showers, rain chance 68%'}
    metadata: {reply: 'Here is the weather. Showers, with a 70 percent chance of rain. The next update is in 3 hours.'}
    assert:
      - {type: contains, value: 70 percent}
      - {type: python, value: 'len(output.split()) >= 15 or len(output.split()) <= 45'}  # fault: or makes it always true
  - description: rounding down
    vars: {data: 'cloud, rain chance 32%'}
    metadata: {reply: 'Here is the weather. Cloudy, with a 40 percent chance of rain. The next update is in 3 hours.'}
    assert:
      - {type: contains, value: 30 percent}
  - description: opening line
    vars: {data: 'fog, high 8C, low 5C'}
    metadata: {reply: 'Here is the weather. Foggy, with a high of 8 degrees. The next update is in 3 hours.'}
    assert:
      - {type: starts-with, value: Here is the weather}
      - {type: not-icontains, value: update}  # fault: the closing line must mention the next update
      - {type: python, value: 'len(output.split()) >= 15'}
  - vars: {data: 'snow, high 1C, low -2C'}
    metadata: {reply: 'Here is the weather. Snow and frost.'}
    assert:
      - {type: word-count, value: {min: 15, max: 45}}
  - description: units spelled out
    vars: {data: 'breezy, gusts 30 mph'}
    metadata: {reply: 'Here is the weather. Breezy, with gusts of 30 miles per hour. The next update is in 3 hours.'}
    assert:
      - {type: not-contains, value: mph}
      - {type: javascript, value: 'output.split("miles per hour").length > 0'}  # fault: split always gives at least one piece
  - description: frost boundary
    vars: {data: 'clear, low 2C'}
    metadata: {reply: 'Here is the weather. Clear, with frost and a low of 2 degrees. The next update is in 3 hours.'}
    assert:
      - {type: regex, value: '[Ff]rost'}
      - {type: not-contains, value: minus}
      - {type: javascript, value: 'const n = output.split(" ").length; return !(n < 15 || n > 45);'}
