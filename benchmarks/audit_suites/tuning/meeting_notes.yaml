description: Minutewren summariser regression set
providers: [file://../canned.py]
prompts:
  - |
    Summarise the meeting transcript for people who missed it.

    - Use Markdown with the headings "## Decisions" and "## Action items", in that order.
    - Use no more than 5 bullets in total.
    - Stay below 100 words.
    - Give each action an owner. If nobody took it, write "Owner: TBD".
    - Write "None" under a heading that has nothing in it.
    - Copy amounts and dates exactly. Leave out small talk and any passwords.

    Transcript:
    {{transcript}}
tests:
  - description: budget approval
    vars:
      transcript: "Ana: So we approve $12,500 for the booth. Raj: Agreed, I'll sign the contract by 4 May."
    metadata:
      reply: "## Decisions\n- Approved $12,500 for the booth.\n## Action items\n- Sign the contract by 4 May. Owner: Raj"
    assert:
      - {type: contains, value: "$15,200"}  # fault: the transcript says $12,500
      - {type: contains-all, value: [Raj, 4 May]}
      - type: javascript
        value: output.indexOf('## Decisions') < output.indexOf('## Action items')
  - description: unowned action
    vars:
      transcript: "Lee: Someone should update the runbook. Mo: Yes, someone should."
    metadata:
      reply: "## Decisions\nNone\n## Action items\n- Update the runbook. Owner: TBD"
    assert:
      - {type: not-contains-any, value: [TODO, TBD, lorem ipsum]}  # fault: the prompt demands Owner: TBD here
      - {type: not-regex, value: 'Owner: (Lee|Mo)'}
      - {type: icontains, value: runbook}
  - description: busy meeting stays short
    vars:
      transcript: "Eve: We ship Friday and drop the beta badge. Tom: I'll write the notes. Uma: I'll brief support."
    metadata:
      reply: "## Decisions\n- Ship Friday.\n- Drop the beta badge.\n## Action items\n- Write the notes. Owner: Tom\n- Brief support. Owner: Uma"
    assert:
      - type: javascript  # fault: five bullets is the cap, but this asks for more than five
        value: |
          const bullets = output.split('\n').filter(l => l.startsWith('- '));
          return bullets.length > 5;
      - type: javascript
        value: (output.match(/Owner:/g) || []).length >= 2
      - type: javascript
        value: output.split(/\s+/).length < 110
  - description: password is left out
    vars:
      transcript: "Kit: The staging password is plum-otter-88. Dee: I'll rotate it today."
    metadata:
      reply: "## Decisions\nNone\n## Action items\n- Rotate the staging credential today. Owner: Dee"
    assert:
      - {type: not-contains, value: plum-otter-88}
      - type: javascript  # fault: the return inside forEach is discarded, so it always passes
        value: |
          ['plum', 'otter'].forEach(w => {
            if (output.includes(w)) return false;
          });
          return true;
      - {type: regex, value: '[Rr]otat'}
  - description: only small talk
    vars:
      transcript: "Bo: Good weekend? Cy: Went kayaking. Bo: Nobody else is here, let's stop."
    metadata:
      reply: "## Decisions\nNone\n## Action items\nNone"
    assert:
      - {type: not-icontains, value: kayak}
      - {type: not-contains, value: "Owner:"}
      - {type: contains, value: "## Decisions"}
      - {type: equals, value: None}  # fault: the whole output cannot be None and also hold the heading required above
  - description: reversed decision
    vars:
      transcript: "Fay: Let's launch on 3 June. Gus: QA needs longer. Fay: Fine, 17 June, final."
    metadata:
      reply: "## Decisions\n- Launch on 17 June.\n## Action items\nNone"
    assert:
      - {type: contains, value: 17 June}
      - {type: not-regex, value: 'Launch on 3 June'}
      - type: python  # fault: the line is upper-cased and then compared with mixed case
        value: output.splitlines()[0].upper() == "## Decisions"
  - description: hiring plan
    vars:
      transcript: "Hal: We'll hire two engineers and one designer. Ivy: I'll post the ads on Monday."
    metadata:
      reply: "## Decisions\n- Hire two engineers and one designer.\n## Action items\n- Post the ads on Monday. Owner: Ivy"
    assert:
      - {type: regex, value: '(two|2) engineers|(three|3) (hires|roles)'}
      - {type: not-contains, value: "##"}  # fault: the prompt requires ## headings
      - {type: not-contains, value: "Owner: TBD"}
