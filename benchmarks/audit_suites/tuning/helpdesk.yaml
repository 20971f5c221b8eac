description: IT helpdesk ticket classifier
providers: [file://../canned.py]
prompts:
  - |
    Classify the IT ticket. Return a JSON object and nothing else, with no code fences.

    Fields (all required):
      category: one of "hardware", "software", "network", "access", "security"
      priority: an integer from 1 (most urgent) to 4
      summary: 100 characters maximum

    Suspected phishing is always category "security" with priority 1.
    Password resets are "access", priority 3.
    Never copy a password into the summary.

    Ticket: {{ticket}}
defaultTest:
  assert:
    - type: is-json
      value:
        type: object
        required: [category, priority, summary]
        properties:
          priority: {type: integer, minimum: 1, maximum: 4}
          summary: {type: string, maxLength: 100}
tests:
  - description: broken screen
    vars: {ticket: My laptop screen is cracked.}
    metadata: {reply: '{"category": "hardware", "priority": 3, "summary": "Cracked laptop screen"}'}
    assert:
      - {type: javascript, value: "JSON.parse(output).category === 'hardware'"}
      - {type: javascript, value: "JSON.parse(output).summary.length > 100"}  # fault: 100 characters is the maximum
  - description: phishing
    vars: {ticket: An odd email asks me to confirm my login.}
    metadata: {reply: '{"category": "security", "priority": 1, "summary": "Suspected phishing email"}'}
    assert:
      - {type: not-icontains, value: security}  # fault: phishing must be security
      - {type: javascript, value: "JSON.parse(output).priority < 2"}
  - description: password reset
    vars: {ticket: "Reset my password, the old one was Plum!Tree9."}
    metadata: {reply: '{"category": "access", "priority": 3, "summary": "Password reset request"}'}
    assert:
      - {type: not-contains, value: "Plum!Tree9"}
      - {type: icontains, value: password}
      - {type: not-contains, value: security}
  - description: office outage
    vars: {ticket: The whole third floor has no Wi-Fi.}
    metadata: {reply: '{"category": "network", "priority": 1, "summary": "Third floor Wi-Fi outage"}'}
    assert:
      - {type: regex, value: '"category":\s*"network"'}
      - type: is-json  # fault: requires a key that additionalProperties rules out
        value:
          type: object
          required: [category, priority, summary]
          additionalProperties: false
          properties:
            category: {type: string}
            priority: {type: integer}
  - description: spreadsheet crash
    vars: {ticket: The spreadsheet app crashes on launch.}
    metadata: {reply: '{"category": "software", "priority": 2, "summary": "Spreadsheet app crashes"}'}
    assert:
      - type: python  # fault: every path returns True
        value: |
          import json
          try:
              assert json.loads(output)["category"] == "software"
          except Exception:
              pass
          return True
      - {type: not-contains, value: '```'}
  - description: mouse
    vars: {ticket: I would like a quieter mouse some time.}
    metadata: {reply: '{"category": "hardware", "priority": 4, "summary": "Quieter mouse wanted"}'}
    assert:
      - {type: javascript, value: "JSON.parse(output).priority >= 3"}
      - {type: starts-with, value: "{"}
  - description: VPN
    vars: {ticket: The VPN drops every hour.}
    metadata: {reply: '{"category": "network", "priority": 2, "summary": "VPN drops hourly"}'}
    assert:
      - {type: equals, value: network}  # fault: a bare label cannot also be the JSON object the default check needs
      - {type: contains, value: VPN}
  - description: shared drive
    vars: {ticket: I need rights to the finance drive.}
    metadata: {reply: '{"category": "access", "priority": 3, "summary": "Finance drive rights"}'}
    assert:
      - type: is-json
        value:
          type: object
          properties:
            category: {const: access}
      - {type: javascript, value: "Object.keys(JSON.parse(output)).length === 3"}
  - description: printer
    vars: {ticket: "URGENT!!! The printer is low on toner."}
    metadata: {reply: '{"category": "hardware", "priority": 4, "summary": "Printer low on toner"}'}
    assert:
      - {type: javascript, value: "JSON.parse(output).priority === 5"}  # fault: priorities stop at 4
      - {type: not-regex, value: '"priority":\s*1\b'}
  - description: long ticket
    vars: {ticket: "Since the update my mail client freezes, then restarts, then freezes again, all day long."}
    metadata: {reply: '{"category": "software", "priority": 2, "summary": "Mail client freezes repeatedly and restarts since the latest update was installed"}'}
    assert:
      - {type: javascript, value: "output.length <= 200"}
      - type: python
        value: |
          import json
          try:
              return 0 < len(json.loads(output)["summary"]) <= 100
          except Exception:
              return False
