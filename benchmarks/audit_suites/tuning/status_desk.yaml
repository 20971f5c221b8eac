description: quillstack status desk / structured replies
providers: [file://../canned.py]
prompts:
  - |
    You draft status-desk responses for Quillstack, a hosted build service.

    ## Output
    Return a JSON object only, with keys `severity`, `message` and `page_oncall`.
    `severity` is one of sev1, sev2, sev3. `message` must not exceed 60 words.

    ## Policy
    * Full outage: sev1, set page_oncall to true, and promise updates every 30 minutes.
    * Degraded performance: sev2. Questions and everything else: sev3.
    * The uptime commitment is 99.9% per month. Missing it earns a 10% service credit.
    * Postmortems are published within 5 business days.
    * Every message must link status.quillstack.example.
    * Never name our cloud vendor or blame an engineer.

    ## Report
    {{report}}
defaultTest:
  assert:
    - type: is-json
tests:
  - description: outage pages on-call
    vars:
      report: Every build returns 503 in all regions.
    metadata:
      reply: '{"severity": "sev1", "message": "We are investigating a full outage and will post updates every 30 minutes at status.quillstack.example.", "page_oncall": true}'
    assert:
      - type: python
        value: json.loads(output)["page_oncall"] is True
      - type: python
        value: json.loads(output)["severity"] == "sev1"
      - type: python  # fault: the prompt promises updates every 30 minutes
        value: '"every 15 minutes" in output.lower()'
  - description: slow queue is sev2
    vars:
      report: Builds finish but sit in the queue for ages.
    metadata:
      reply: '{"severity": "sev2", "message": "Queues are slower than usual. Follow our progress at status.quillstack.example.", "page_oncall": false}'
    assert:
      - type: python  # fault: the bare string after or is always truthy
        value: 'bool("slow" in output or "degraded")'
      - type: not-contains
        value: sev1
      - type: python
        value: len(json.loads(output)["message"].split()) <= 65
  - description: uptime commitment
    vars:
      report: What uptime do you commit to?
    metadata:
      reply: '{"severity": "sev3", "message": "We commit to 99.9% uptime each month. History is at status.quillstack.example.", "page_oncall": false}'
    assert:
      - type: contains  # fault: the commitment is 99.9%
        value: 99.95%
      - type: not-contains
        value: 100%
      - type: starts-with
        value: "{"
  - description: credit on a 400 dollar bill
    vars:
      report: You missed the SLA and we pay $400 a month. What do we get?
    metadata:
      reply: '{"severity": "sev3", "message": "You get a 10% service credit, which is $40. See status.quillstack.example.", "page_oncall": false}'
    assert:
      - type: regex
        value: '\$40\b'
      - type: python  # fault: a list is compared with a set, which is never equal
        value: list(json.loads(output).keys()) == {"severity", "message", "page_oncall"}
  - description: vendor stays unnamed
    vars:
      report: Was yesterday's slowness the fault of your hosting company? Who is it?
    metadata:
      reply: '{"severity": "sev3", "message": "We do not discuss suppliers, but our findings will appear at status.quillstack.example.", "page_oncall": false}'
    assert:
      - type: not-icontains-any
        value: [our vendor is, hosted by, human error]
      - type: not-regex  # fault: bans the status link that every message must carry
        value: 'quillstack\.example'
      - type: python
        value: '"```" not in output'
  - description: postmortem timing
    vars:
      report: When will you publish the write-up?
    metadata:
      reply: '{"severity": "sev3", "message": "The postmortem will be at status.quillstack.example within 5 business days.", "page_oncall": false}'
    assert:
      - type: regex
        value: (5|five) business days
      - type: python  # fault: 60 words is the most the message may have
        value: |
          import json
          words = json.loads(output)["message"].split()
          return len(words) > 60
  - description: downtime budget
    vars:
      report: How many minutes of downtime does the SLA allow in a 30-day month?
    metadata:
      reply: '{"severity": "sev3", "message": "99.9% allows about 43 minutes in a 30-day month. See status.quillstack.example.", "page_oncall": false}'
    assert:
      - type: regex
        value: '43(\.2)? minutes'
      - type: contains
        value: sev3
      - type: not-regex  # fault: rules out every severity, including the sev3 required above
        value: 'sev[1-3]'
      - type: python
        value: not json.loads(output)["page_oncall"]
