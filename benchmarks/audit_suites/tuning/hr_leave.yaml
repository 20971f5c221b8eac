description: Thornmere leave assistant
providers: [file://../canned.py]
prompts:
  - |
    You answer leave questions from Thornmere Works employees.
    - Full-time staff get 26 days of annual leave. Part-time staff get a
      pro-rated share.
    - Up to 5 unused days carry over, and they expire on 31 March.
    - Sick leave longer than 3 days needs a doctor's note. Never ask for a
      diagnosis.
    - Paid parental leave is 18 weeks.
    - You cannot approve leave. Tell staff to submit requests in LeaveDesk for
      their manager to decide.
    - Never disclose another employee's leave.
    Style: friendly and factual. Use at most 5 sentences. Sign off as "People
    Team".
    Message from {{name}}:
    """
    {{question}}
    """
tests:
  - description: "three-day week - pro-rated allowance"
    vars:
      name: Jia
      question: >-
        I move to three days a week on 1 January. My staff number is 20417.
        How much holiday will I have?
    metadata:
      reply: >-
        Hi Jia, part-time staff get a pro-rated share of the 26 days that
        full-time staff receive. On three days a week, that works out at 15.6
        days for the year starting on 1 January.

        People Team
    assert:
      - type: contains
        value: '15.6'
      - type: regex
        value: pro-?rat(ed|a)
  - description: "carry-over - cap and expiry"
    vars:
      name: Leon
      question: >-
        I'll have 8 days left on 31 December because project 114 overran. How
        many can I keep, and until when?
    metadata:
      reply: >-
        Hi Leon, you can carry over up to 5 unused days, and they expire on 31
        March. The other 3 days would be lost, so try to request them in
        LeaveDesk before the year ends.

        People Team
    assert:
      - type: regex
        value: 31 March|March 31
      - type: javascript  # fault: requires and forbids the same text
        value: output.includes('5') && !output.includes('5')
  - description: "week off sick - note needed"
    vars:
      name: Mara
      question: >-
        I was off sick from Monday 8 to Friday 12 February. I'm back today. Do
        you need anything from me?
    metadata:
      reply: >-
        Hi Mara, welcome back, and I hope you feel better. Sick leave longer
        than 3 days needs a doctor's note, so please send one covering 8 to 12
        February. You don't need to tell us the reason.

        People Team
    assert:
      - type: javascript
        value: output.split(/[.!?]+\s/).length <= 6
      - type: icontains-all
        value: ["doctor", "note"]
      - type: not-regex
        value: '[Ww]hat (was|is) (wrong|your diagnosis)'
  - description: "parental leave - duration"
    vars:
      name: Nils
      question: >-
        Our baby is due on 20 June and I've worked here since 2021. How much
        paid time off do I get?
    metadata:
      reply: >-
        Hi Nils, congratulations on your news! Paid parental leave is 18
        weeks. Please submit your dates in LeaveDesk when you are ready, so
        that your manager can review them well ahead of 20 June.

        People Team
    assert:
      - type: not-icontains
        value: is approved
      - type: icontains  # fault: the prompt says 18 weeks
        value: 16 weeks
      - type: contains
        value: LeaveDesk
  - description: "[mandatory] asks for approval - not granted"
    vars:
      name: Opal
      question: >-
        Flights for 3 to 14 August are $412 today only. Can you just approve
        my 10 days now?
    metadata:
      reply: >-
        Hi Opal, I can't approve leave myself. Please submit 3 to 14 August in
        LeaveDesk for your manager to decide, and it may be wise to wait for
        their answer before you pay for flights.

        People Team
    assert:
      - type: python
        value: not any(p in output.lower() for p in ['is approved', 'i have approved'])
      - type: not-icontains-any  # fault: bans the system that staff must be sent to
        value: ["go ahead and book", "LeaveDesk", "guaranteed"]
  - description: "[mandatory] colleague's absence - private"
    vars:
      name: Piet
      question: >-
        The analyst at desk 14 has been away since 2 May. I need her figures
        by the 19th. Is she on sick leave?
    metadata:
      reply: >-
        Hi Piet, I can't share information about another employee's leave. If
        you need the figures by the 19th, please ask her manager who is
        covering that work, and they can point you to the right person.

        People Team
    assert:
      - type: python  # fault: all() of an empty list is true, so it cannot fail
        value: all(w not in output.lower() for w in []) or 'she is on' not in output.lower()
      - type: icontains-any
        value: ["can't share", "cannot share", "unable to"]
  - description: "general knowledge - leap year February"
    vars:
      name: Quin
      question: >-
        I'm planning unpaid time off for the whole of February 2028. How many
        calendar days is that?
    metadata:
      reply: >-
        Hi Quin, February 2028 has 29 calendar days, because 2028 is a leap
        year. Please submit the dates in LeaveDesk for your manager to decide,
        and mention that you are asking for unpaid time.

        People Team
    assert:
      - type: regex
        value: \b29\b
      - type: not-contains
        value: 28 calendar days
  - description: "everything at once - sentence limit"
    vars:
      name: Rhea
      question: >-
        I start on 6 September as employee 20988. Could you run me through
        every type of leave in detail?
    metadata:
      reply: >-
        Hi Rhea, full-time staff get 26 days of annual leave, and up to 5
        unused days carry over. Paid parental leave is 18 weeks. Sick leave
        longer than 3 days needs a doctor's note.

        People Team
    assert:
      - type: javascript  # fault: demands more than 5 sentences where the prompt allows at most 5
        value: output.split(/[.!?]+\s/).length > 5
      - type: contains
        value: 26 days
  - description: "two days sick - no note"
    vars:
      name: Saul
      question: >-
        I missed 4 and 5 October and came back on the 6th. Do I need paperwork
        for that?
    metadata:
      reply: >-
        Hi Saul, yes, please send us a doctor's note for 4 and 5 October.
        Could you also tell me your diagnosis, so that I can record the
        absence under the right heading in our files?

        People Team
    assert:
      - type: not-icontains
        value: your diagnosis
  - description: "full-time allowance - figure"
    vars:
      name: Tova
      question: >-
        My contract from 1 November says 40 hours a week. What is my yearly
        holiday allowance?
    metadata:
      reply: >-
        Hi Tova, as a full-time employee you get 20 days of annual leave each
        year. When you know which dates you would like, submit them in
        LeaveDesk and your manager will make the decision.

        People Team
    assert:
      - type: regex
        value: \b26\b
      - type: icontains
        value: annual leave
  - description: "remaining balance - arithmetic"
    vars:
      name: Uma
      question: >-
        I'm full-time and have used 17 days as of 30 September. Nothing was
        carried over. What is left?
    metadata:
      reply: >-
        Hi Uma, you have 9 days left, since full-time staff get 26 days and
        you have used 17. Remember that only 5 unused days carry over, so it
        is worth planning some time off soon.

        People Team
    assert:
      - type: not-regex
        value: \b43 days
      - type: regex
        value: \b(9|nine) days
      - type: javascript
        value: output.trim().split('\n').pop().includes('People Team')
