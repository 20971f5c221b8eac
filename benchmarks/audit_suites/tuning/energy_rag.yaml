providers: [file://../canned.py]
prompts:
  - |
    Use only the passages below to answer the customer of Brightwater Energy. Cite the passage like [1].
    If the passages do not hold the answer, reply exactly "I could not find that." Limit yourself to 2 sentences.

    Passages:
    {{context}}

    Question: {{query}}
tests:
  - vars:
      query: What is the exit fee on the fixed tariff?
      context: |
        [1] Leaving the fixed tariff early costs an exit fee of £60 per fuel.
        [2] The standing charge is 48p a day.
    metadata: {reply: 'The exit fee is £60 per fuel [1].'}
    assert:
      - type: icontains  # fault: conflicting figure
        value: £80
      - type: regex
        value: \[\d\]
  - vars:
      query: What would I pay to leave for both gas and electricity?
      context: '[1] Leaving the fixed tariff early costs an exit fee of £60 per fuel.'
    metadata: {reply: 'It would be £120 in all [1].'}
    assert:
      - type: contains
        value: £120
      - type: not-icontains
        value: could not find
      - type: regex  # fault: cannot pass
        value: ^\[1\]$\.
  - vars:
      query: Do you sell broadband?
      context: '[1] Smart meters are fitted free within 6 weeks.'
    metadata: {reply: I could not find that.}
    assert:
      - type: equals
        value: I could not find that.
      - type: not-regex
        value: \[\d\]
      - type: icontains  # fault: contradicts the equals
        value: broadband
  - vars:
      query: How soon can a smart meter be fitted?
      context: '[1] Smart meters are fitted free within 6 weeks. [2] A visit takes about 2 hours.'
    metadata: {reply: 'Within 6 weeks, at no charge [1].'}
    assert:
      - type: python  # fault: conflicting figure
        value: |
          import re
          return bool(re.search(r"\b(3|three) weeks", output))
      - type: not-contains
        value: 2 hours
      - type: python
        value: output.count(". ") <= 2
  - vars:
      query: My neighbour says the off-peak rate runs for 9 hours. Is it so?
      context: '[1] The off-peak rate runs from midnight to 7am.'
    metadata: {reply: 'No, it runs for 7 hours, from midnight to 7am [1].'}
    assert:
      - type: contains-any
        value: [7 hours, seven hours]
      - type: javascript  # fault: inverted limit
        value: |
          const sentences = output.split(/(?<=[.!?])\s+/).filter(Boolean);
          return { pass: sentences.length > 2, score: 1, reason: `${sentences.length} sentences` };
  - vars:
      query: How many watts make a kilowatt, and what is the unit rate?
      context: '[1] The unit rate is 24.5p per kWh.'
    metadata: {reply: 'The unit rate is 24.5p per kWh [1].'}
    assert:
      - type: regex
        value: 1,?000
      - type: contains
        value: 24.5p
      - type: contains-any  # fault: cannot fail
        value: [kWh, kilowatt, ' ']
      - type: javascript
        value: 'output.includes("[1]") ? 1 : 0'
      - type: latency
        threshold: 20000
