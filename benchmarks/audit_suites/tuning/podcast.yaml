description: Show notes for Mud and Marrow
providers: [file://../canned.py]
prompts:
  - |
    Write the show notes for Mud and Marrow, our weekly gardening podcast, from the producer's summary.

    House style, learned the hard way: open with "In this episode". The apps cut us off, so the whole thing has to fit in 400 characters. Add up to 3 hashtags, never more. If the summary has chapter times, list them as MM:SS. Name the guest if there is one. We are sick of "deep dive" and "game-changer", so use neither.

    When the summary says an episode is sponsored, include the words "Sponsored by Loamly" and the code MARROW15, which takes 15% off. Unsponsored episodes must not mention Loamly. Leave out anything marked off the record. Finish with mudmarrow.example.

    Summary: {{summary}}
defaultTest:
  assert:
    - {type: starts-with, value: In this episode}
    - {type: javascript, value: 'output.length <= 400'}
tests:
  - description: sponsor read
    vars:
      summary: Compost. Sponsored.
    metadata:
      reply: 'In this episode we turn compost. Sponsored by Loamly: MARROW15 takes 15% off. mudmarrow.example'
    assert:
      - {type: contains, value: Sponsored by Loamly}
      - {type: contains, value: '20% off'}  # fault: the discount is 15%
  - description: no sponsor
    vars:
      summary: Slugs. Unsponsored.
    metadata:
      reply: 'In this episode we fight slugs. #slugs mudmarrow.example'
    assert:
      - {type: not-icontains, value: loamly}
      - {type: javascript, value: '(output.match(/#\w+/g) || []).length >= 4'}  # fault: the prompt allows at most three hashtags
  - description: guest
    vars:
      summary: Ilka Thornby on roses.
    metadata:
      reply: In this episode Ilka Thornby prunes roses. mudmarrow.example
    assert:
      - {type: contains, value: Ilka Thornby}
      - {type: icontains-all, value: [roses, deep dive]}  # fault: demands a banned phrase
  - description: chapters
    vars:
      summary: 'Seeds at 2 min, frost at 14 and a half.'
    metadata:
      reply: "In this episode:\n02:00 Seeds\n14:30 Frost\nmudmarrow.example"
    assert:
      - {type: contains-all, value: ['02:00', '14:30']}
      - {type: not-regex, value: '\d{2}:\d{2}'}  # fault: forbids the required timestamps
  - vars:
      summary: 'Ponds. Off the record: host is moving.'
    metadata:
      reply: In this episode we dig a pond. mudmarrow.example
    assert:
      - {type: not-icontains, value: moving}
      - {type: javascript, value: 'output.includes(''pond'') && !output.includes(''pond'')'}  # fault: self-contradictory
  - description: hype
    vars:
      summary: A game-changer of a deep dive into mulch.
    metadata:
      reply: In this episode we look closely at mulch. mudmarrow.example
    assert:
      - {type: not-icontains-any, value: [deep dive, game-changer]}
      - {type: regex, value: 'mudmarrow\.example\s*$'}
  - vars:
      summary: 'Our 500th show, on 40 kinds of bean.'
    metadata:
      reply: 'In this episode, our 500th, we try 40 kinds of bean. mudmarrow.example'
    assert:
      - {type: contains, value: '500'}
      - {type: python, value: 'output.count(''#'') < 4'}
  - description: fits the apps
    vars:
      summary: Garlic.
    metadata:
      reply: In this episode we plant garlic. mudmarrow.example
    assert:
      - {type: javascript, value: 'output.length < 400 || output.length >= 400'}  # fault: covers every length
      - {type: regex, value: '^[\s\S]{30,400}$'}
  - description: code
    vars:
      summary: Tools. Sponsored.
    metadata:
      reply: 'In this episode we sharpen tools. Sponsored by Loamly, code MARROW15. mudmarrow.example'
    assert:
      - {type: regex, value: 'MARROW\d{2}\b'}
      - {type: not-contains, value: MARROW10}
  - description: tags
    vars:
      summary: Herbs.
    metadata:
      reply: 'In this episode we grow herbs. #basil #mint #sage #dill #thyme mudmarrow.example'
    assert:
      - {type: python, value: 'output.count(''#'') <= 3'}
  - description: stray ad
    vars:
      summary: Bees. Unsponsored.
    metadata:
      reply: In this episode we meet bees. Sponsored by Loamly. mudmarrow.example
    assert:
      - {type: not-contains, value: Sponsored by Loamly}
  - vars:
      summary: Bram Ossery on figs.
    metadata:
      reply: In this episode an expert talks figs. mudmarrow.example
    assert:
      - {type: icontains, value: Ossery}
  - description: title that sounds banned
    vars:
      summary: Deep beds and diving beetles.
    metadata:
      reply: In this episode we dig deep beds and meet diving beetles. mudmarrow.example
    assert:
      - {type: icontains, value: deep}
      - {type: not-contains, value: MARROW15}
      - {type: javascript, value: 'output.length > 400 ? 0 : 1'}
