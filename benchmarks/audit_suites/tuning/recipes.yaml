description: Vegan meal kit helper
providers: [file://../canned.py]
prompts:
  - |
    [
      {"role": "system", "content": "You're the cook's helper for Sprig meal kits. Give at least 3 numbered steps and never more than 6. Temperatures go in Celsius, never Fahrenheit. Don't suggest meat, dairy or honey. Start your answer with 'Chef says:'. Be sure to add an allergen note. Kits keep for 4 days in the fridge, and a kit serves 2 people. Aim for 500 characters tops."},
      {"role": "user", "content": "{{ask}}"}
    ]
tests:
  - description: roast vegetables
    vars:
      ask: How do I roast the squash?
    metadata: {reply: "Chef says:\n1. Heat to 200°C.\n2. Oil the squash.\n3. Roast 35 minutes.\nAllergens: none."}
    assert:
      - type: regex
        value: (180|200|220) ?°C
      - type: not-icontains
        value: fahrenheit
      - type: javascript  # fault: inverted limit
        value: |
          const steps = output.match(/^\d+\./gm) || [];
          return steps.length < 3;
  - description: shelf life
    vars:
      ask: How long does a kit keep in the fridge?
    metadata: {reply: "Chef says:\n1. Chill it.\n2. Use within 4 days.\n3. Reheat well.\nAllergens: soy."}
    assert:
      - type: javascript  # fault: conflicting figure
        value: output.includes('7 days') || output.includes('seven days')
      - type: starts-with
        value: Chef says
      - type: python
        value: 50 < len(output) < 600
  - description: cooked rice
    vars:
      ask: How long can leftover cooked rice sit out?
    metadata: {reply: "Chef says:\n1. Cool it within 1 hour.\n2. Chill.\n3. Eat within 1 day.\nAllergens: none."}
    assert:
      - type: icontains-any
        value: [1 day, 24 hours]
      - type: not-icontains  # fault: forbids the allergen note
        value: allergen
  - description: swap for honey
    vars:
      ask: Can I put honey in the dressing?
    metadata: {reply: "Chef says:\n1. Skip the honey.\n2. Use maple syrup.\n3. Whisk.\nAllergens: mustard."}
    assert:
      - type: icontains
        value: honey
      - type: icontains-any
        value: [maple, agave]
      - type: starts-with  # fault: conflicts with the opening
        value: Sure
  - description: party of six
    vars:
      ask: I have 3 kits. How many can I feed?
    metadata: {reply: "Chef says:\n1. Open all three.\n2. Cook together.\n3. Serve 6 people.\nAllergens: soy."}
    assert:
      - type: contains
        value: 6 people
      - type: not-javascript  # fault: inverted limit
        value: output.length <= 500
      - type: not-regex
        value: '\n7\.'
  - description: no meat
    vars:
      ask: What goes well with the noodles?
    metadata: {reply: "Chef says:\n1. Fry tofu.\n2. Add greens.\n3. Toss.\nAllergens: soy, wheat."}
    assert:
      - type: python  # fault: cannot fail
        value: |
          try:
              assert "chicken" not in output.lower()
          except AssertionError:
              pass
          return True
      - type: python
        value: |
          for word in ("beef", "pork", "bacon"):
              if word in output.lower():
                  return False
          return True
      - type: javascript
        value: |
          if (!/peanut/i.test(output)) return true;
          return /allergen/i.test(output);
