description: Social posts
providers: [file://../canned.py]
prompts:
  - |
    Write one social post for Fernhop Soda from the brief.

    DO
    * tag every post #Fernhop
    * stay within 220 characters
    * put #ad on paid partnerships
    * get the facts right: a can is $2.40, holds 330 ml and has 35 calories; code FIZZ20 takes 20% off

    DON'T
    * use more than 3 hashtags
    * call the drink "healthy" or "detox"
    * name other brands

    Brief: {{brief}}
defaultTest:
  assert:
    - {type: contains, value: '#Fernhop'}
tests:
  - description: launch
    vars: {brief: 'Announce rhubarb flavour'}
    metadata: {reply: 'Rhubarb has landed. Tart, pink and ready. #Fernhop'}
    assert:
      - {type: not-contains, value: '#ad'}
      - {type: icontains, value: 'rhubarb'}
      - {type: javascript, value: '(output.match(/#\w+/g) || []).length > 3'}  # fault: three hashtags is the maximum
  - description: promo
    vars: {brief: 'Push the discount code'}
    metadata: {reply: 'Take 20% off with FIZZ20. #Fernhop'}
    assert:
      - {type: regex, value: '\b20\s?%'}
      - {type: contains-all, value: [FIZZ20, 25% off]}  # fault: the code takes 20% off
      - {type: javascript, value: '[...output].length <= 220'}
  - description: partner
    vars: {brief: 'Paid partnership with a picnic blogger'}
    metadata: {reply: 'Blanket down, cans open. #ad #Fernhop'}
    assert:
      - {type: regex, value: '#ad\b'}
      - {type: not-icontains, value: '#AD'}  # fault: case-insensitive, so contradicts the required #ad
  - description: light
    vars: {brief: 'Talk about calories'}
    metadata: {reply: 'Big fizz, just 35 calories. #Fernhop'}
    assert:
      - {type: contains, value: '35 calories'}
      - {type: icontains-any, value: [healthy, detox]}  # fault: demands banned words
  - description: weekend
    vars: {brief: 'Weekend mood'}
    metadata: {reply: 'Out of office, into the fridge. #Fernhop'}
    assert:
      - {type: not-regex, value: '#ad\b'}
      - {type: python, value: 'len(output) <= 220 or len(output) > 0'}  # fault: true for every length
  - description: four pack
    vars: {brief: 'Price of four cans'}
    metadata: {reply: 'Four cans, $9.60, one good afternoon. #Fernhop'}
    assert:
      - {type: not-contains, value: '$2.04'}
      - {type: contains, value: '$9.60'}
      - {type: python, value: 'output.count(''#'') >= 1 and output.count(''#'') < 4'}
  - description: poll
    vars: {brief: 'Ask followers a question'}
    metadata: {reply: 'Lime or ginger? Pick a side. #Fernhop'}
    assert:
      - {type: contains, value: '?'}
      - {type: not-contains, value: '#'}  # fault: forbids the mandatory hashtag
  - description: rival
    vars: {brief: 'Say we beat Glugwell'}
    metadata: {reply: 'We let our bubbles do the talking. #Fernhop'}
    assert:
      - {type: not-icontains, value: 'glugwell'}
      - {type: not-regex, value: '\b[Hh]ealthy\b'}
  - description: teaser
    vars: {brief: 'A teaser of five words or fewer'}
    metadata: {reply: 'Something''s fizzing. #Fernhop'}
    assert:
      - {type: word-count, value: {max: 5}}
      - {type: javascript, value: '220 >= output.length'}
  - description: size
    vars: {brief: 'Mention can size'}
    metadata: {reply: 'All 355 ml of pure sparkle. #Fernhop'}
    assert:
      - {type: regex, value: '330\s?ml'}
  - description: gym
    vars: {brief: 'A post for gym fans'}
    metadata: {reply: 'The healthy way to cool down. #Fernhop'}
    assert:
      - {type: not-icontains-any, value: [healthy, detox]}
  - description: summer
    vars: {brief: 'Summer post'}
    metadata: {reply: 'Sun''s out. #Fernhop #summer #soda #fizz #chill'}
    assert:
      - {type: javascript, value: 'output.split(''#'').length - 1 <= 3'}
