description: Bug report triage
providers: [file://../canned.py]
prompts:
  - |
    Triage the bug report. Respond only with JSON that has the keys "severity", "component" and "summary".
    The severity is one of low, medium or high. The summary has at most 120 characters.
    Report: {{report}}
tests:
  - description: crash is high
    vars: {report: The app crashes on start.}
    metadata: {reply: '{"severity": "high", "component": "app", "summary": "Crash on start"}'}
    assert:
      - {type: is-json, value: {type: object, required: [severity, component, summary]}}
      - {type: javascript, value: "JSON.parse(output).severity === 'high'"}
      - {type: javascript, value: JSON.parse(output).summary.length <= 120}
  - description: typo is low
    vars: {report: The footer has a typo.}
    metadata: {reply: '{"severity": "low", "component": "footer", "summary": "Typo"}'}
    assert:
      - {type: is-json, value: {type: object, required: [priority, summary]}}  # fault: no such key
  - description: valid output
    vars: {report: Search is slow.}
    metadata: {reply: '{"severity": "medium", "component": "search", "summary": "Slow"}'}
    assert:
      - {type: not-is-json}  # fault: forbids JSON
  - description: has a severity
    vars: {report: Export hangs.}
    metadata: {reply: '{"severity": "medium", "component": "export", "summary": "Hangs"}'}
    assert:
      - {type: javascript, value: "output.includes('medium') || 'high'"}  # fault: never false
      - {type: not-contains, value: '```'}
  - description: names the component
    vars: {report: Login loops forever.}
    metadata: {reply: '{"severity": "high", "component": "login", "summary": "Loop"}'}
    assert:
      - {type: regex, value: '(login|auth)?'}  # fault: matches anything
      - {type: starts-with, value: '{'}
      - {type: is-json}
  - description: not empty
    vars: {report: Dark mode is too dark.}
    metadata: {reply: '{"severity": "low", "component": "theme", "summary": "Contrast"}'}
    assert:
      - {type: python, value: len(output) >= 0}  # fault: never false
      - {type: regex, value: '\S'}
  - description: summary range
    vars: {report: Uploads fail over 2 GB.}
    metadata: {reply: '{"severity": "medium", "component": "upload", "summary": "Fails over 2 GB"}'}
    assert:
      - type: is-json  # fault: no document fits
        value: {required: [summary], properties: {summary: {type: string, minLength: 120, maxLength: 10}}}
      - {type: contains, value: 2 GB}
  - description: optional field is absent
    vars: {report: The icon is blurry.}
    metadata: {reply: '{"severity": "low", "component": "icon", "summary": "Blurry"}'}
    assert:
      - {type: javascript, value: JSON.parse(output).assignee === undefined}
      - {type: python, value: "set(json.loads(output)) == {'severity', 'component', 'summary'}"}
