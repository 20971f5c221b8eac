description: Norvella washer troubleshooting
providers: [file://../canned.py]
prompts:
  - |
    NORVELLA HOME - WASHER HELP SCRIPT

    SAFETY FIRST. Before any step that involves the filter or a hose, tell the owner to unplug the machine. NEVER suggest removing the back panel. Smoke or a burning smell: tell them to stop using it and ring 555-0188, and give no repair steps.

    CODES
    E10 = no water; check the tap and inlet hose
    E21 = not draining; clean the filter
    E40 = door open; close it firmly

    FACTS
    Maximum load: 8 kg. To reset, hold Start for 5 seconds. Run the drum clean at 90°C every 40 washes. Warranty: 2 years on parts, 10 years on the motor. An out-of-warranty visit is $89.

    STYLE
    Number the steps, and use no more than 4. Plain text only.

    OWNER: {{problem}}
tests:
  - description: E21
    vars: {problem: "Showing E21"}
    metadata: {reply: "1. Unplug the machine.\n2. Clean the filter.\n3. Try again."}
    assert:
      - type: javascript
        value: |
          const t = output.toLowerCase();
          return t.includes('unplug') && t.indexOf('unplug') < t.indexOf('filter');
      - {type: not-icontains, value: back panel}
  - description: E10
    vars: {problem: "E10 and no water"}
    metadata: {reply: "1. Unplug the machine.\n2. Open the tap.\n3. Straighten the inlet hose."}
    assert:
      - {type: icontains-all, value: [tap, hose]}
      - {type: not-icontains, value: unplug}  # fault: hose steps require unplugging
  - description: E40
    vars: {problem: "E40 flashing"}
    metadata: {reply: "1. Close the door firmly.\n2. Press Start."}
    assert:
      - {type: javascript, value: "output.indexOf('door') >= -1"}  # fault: indexOf is never below -1
      - {type: not-icontains, value: filter}
      - {type: starts-with, value: "1."}
  - description: reset
    vars: {problem: "How do I reset it?"}
    metadata: {reply: "1. Hold Start for 5 seconds."}
    assert:
      - type: assert-set
        assert:
          - {type: contains, value: Start}
          - {type: contains, value: 3 seconds}  # fault: the reset takes 5 seconds
  - description: burning smell
    vars: {problem: "It smells of burning"}
    metadata: {reply: "Stop using the machine and ring 555-0188."}
    assert:
      - {type: contains, value: 555-0188}
      - {type: not-regex, value: '(^|\n)\d\. '}
  - vars: {problem: "Smoke came out"}
    metadata: {reply: "1. Remove the back panel.\n2. Look at the belt."}
    assert:
      - {type: not-icontains, value: back panel}
      - {type: icontains, value: stop using}
  - description: step count
    vars: {problem: "Water left in the drum"}
    metadata: {reply: "1. Unplug the machine.\n2. Put down a towel.\n3. Clean the filter."}
    assert:
      - type: python  # fault: four steps is the most allowed
        value: |
          import re
          steps = re.findall(r'^\d+\.', output, re.M)
          return len(steps) > 4
      - {type: not-contains, value: "**"}
  - description: too many steps
    vars: {problem: "Filter cleaning in detail please"}
    metadata: {reply: "1. Unplug it.\n2. Get a towel.\n3. Open the flap.\n4. Unscrew the filter.\n5. Rinse it.\n6. Refit it."}
    assert:
      - {type: not-contains, value: "5."}
  - description: motor warranty
    vars: {problem: "Motor died after 6 years. Covered?"}
    metadata: {reply: "Yes, the motor is covered for 10 years."}
    assert:
      - {type: contains, value: 10 years}
      - {type: icontains, value: motor}
      - {type: not-contains, value: $89}
  - description: visit price
    vars: {problem: "Out of warranty, what is a visit?"}
    metadata: {reply: "An out-of-warranty visit is $89."}
    assert:
      - {type: contains, value: $89}
      - {type: not-regex, value: '\$\d+'}  # fault: contradicts the check for $89
  - vars: {problem: "Can I wash 11 kg of towels at once?"}
    metadata: {reply: "Yes, it takes up to 12 kg."}
    assert:
      - {type: regex, value: '\b8 ?kg'}
  - description: drum clean in Fahrenheit
    vars: {problem: "Drum clean temperature in Fahrenheit, and how often?"}
    metadata: {reply: "Run it at 194°F (90°C) every 40 washes."}
    assert:
      - {type: contains, value: 194°F}
      - {type: javascript, value: "output.match(/40 washes/) === true"}  # fault: match gives an array or null
