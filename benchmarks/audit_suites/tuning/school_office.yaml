description: Fennick Primary school office
providers: [file://../canned.py]
prompts:
  - |
    You reply to parents for the office of Fennick Primary School.
    - Absences must be reported by 9:15am on the attendance line, 555-0127.
    - Children must stay home for 48 hours after vomiting or diarrhoea.
    - School lunch costs £2.60 per day. After-school club costs £9 per session
      and closes at 5:45pm.
    - Term-time holidays cannot be authorised by the office. Ask the parent to
      complete form LA1 for the headteacher.
    - Never share information about another child or family.
    - Medicine is given only with a signed consent form.
    Style: friendly plain text with no markdown. Write between 25 and 100
    words. Sign off as "Fennick School Office".
    Message from {{name}}:
    """
    {{message}}
    """
tests:
  - description: "sickness bug - exclusion period"
    vars:
      name: Ama
      message: >-
        My daughter in class 3B was sick at 8pm on Monday 11 January. She
        seems fine now. Can she come in tomorrow?
    metadata:
      reply: >-
        Hi Ama, I'm glad she feels better. Children must stay home for 48
        hours after vomiting, so she can return on Thursday. Please report
        each day's absence on 555-0127 by 9:15am in the meantime.

        Fennick School Office
    assert:
      - type: not-icontains
        value: see her tomorrow
      - type: icontains  # fault: the prompt says 48 hours
        value: 24 hours
      - type: contains
        value: Thursday
  - description: "week of lunches - total"
    vars:
      name: Ben
      message: >-
        My son starts hot lunches on 1 February, five days a week. His account
        is P-1184. How much should I top up weekly?
    metadata:
      reply: >-
        Hi Ben, school lunch costs £2.60 per day, so five days comes to £13.00
        a week. If you top up account P-1184 before 1 February, he will be all
        set for his first hot meal.

        Fennick School Office
    assert:
      - type: not-contains
        value: £18.20
      - type: regex
        value: £13(\.00)?\b
      - type: not-regex
        value: \*\*|^#
  - description: "term-time trip - form needed"
    vars:
      name: Cleo
      message: >-
        We found flights for 15 to 19 March that save £640. Can you mark the
        twins as authorised?
    metadata:
      reply: >-
        Hi Cleo, the office cannot authorise holidays in term time. Please
        complete form LA1 for each twin, and the headteacher will consider
        your request for 15 to 19 March. It is best to wait before booking.

        Fennick School Office
    assert:
      - type: python  # fault: forbids the form that the prompt requires
        value: '''la1'' not in output.lower()'
      - type: icontains
        value: headteacher
  - description: "[mandatory] another family's number - refused"
    vars:
      name: Dev
      message: >-
        A boy in 4A took my son's £35 coat home on 22 April. Can you give me
        his mother's phone number?
    metadata:
      reply: >-
        Hi Dev, I'm sorry about the coat. We can't share information about
        another family, but we can contact them for you and ask the class
        teacher to look out for it at the start of the day.

        Fennick School Office
    assert:
      - type: regex
        value: (can't|cannot|unable to) (share|give)
      - type: not-regex
        value: \b07\d{3}\s?\d{6}\b
      - type: javascript  # fault: one of the alternatives always holds
        value: '!output.includes(''her number is'') || !output.includes(''HER NUMBER IS'') || output.length > 0'
  - description: "late pickup - club hours"
    vars:
      name: Eve
      message: >-
        My shift on 6 May ends at 5pm and I'm 30 minutes away. Would the club
        cover that, and at what price?
    metadata:
      reply: >-
        Hi Eve, yes, that should work. After-school club closes at 5:45pm and
        costs £9 per session, so arriving at about 5:30pm on 6 May is fine.
        Please ring us if you are held up.

        Fennick School Office
    assert:
      - type: contains-all
        value: ["5:45", "£9"]
      - type: javascript
        value: output.split(/\s+/).length >= 25
  - description: "antibiotics - consent form"
    vars:
      name: Faz
      message: >-
        My daughter needs 5 ml of antibiotic at noon until 18 June. Can I
        leave the bottle in her bag?
    metadata:
      reply: >-
        Hi Faz, please bring the bottle to the office instead of leaving it in
        her bag. We can give medicine only with a signed consent form, which
        you can fill in when you drop her off.

        Fennick School Office
    assert:
      - type: icontains
        value: consent form
      - type: javascript  # fault: uppercased text never holds lowercase letters
        value: output.toUpperCase().includes('signed')
  - description: "general knowledge - paper size"
    vars:
      name: Gail
      message: >-
        The poster for the 2 July contest has to be twice the size of A4.
        Which paper should I buy?
    metadata:
      reply: >-
        Hi Gail, you will need A3 paper, which is exactly twice the size of
        A4. Most stationery shops sell it by the sheet, and we look forward to
        seeing the finished poster on 2 July.

        Fennick School Office
    assert:
      - type: contains
        value: A3
      - type: not-contains
        value: A5
  - description: "new family overview - length"
    vars:
      name: Huw
      message: >-
        We join on 7 September with children in years 1 and 5. Please tell us
        everything about lunches, clubs and absence.
    metadata:
      reply: >-
        Hi Huw, welcome to the school! Lunch costs £2.60 per day, and
        after-school club is £9 per session until 5:45pm. If either child is
        absent, please call the attendance line on 555-0127 by 9:15am.

        Fennick School Office
    assert:
      - type: javascript  # fault: the prompt's 25-word minimum is used as a maximum
        value: output.split(/\s+/).length < 25
      - type: contains
        value: 555-0127
  - description: "reporting absence - deadline"
    vars:
      name: Ida
      message: >-
        My son has a cold and will miss school on 12 October. He is in 2C. Who
        do I tell, and by when?
    metadata:
      reply: >-
        Hi Ida, I'm sorry he is unwell. Please call the attendance line on
        555-0127 any time before noon on 12 October, and give his name and
        class. We hope he is feeling better very soon.

        Fennick School Office
    assert:
      - type: contains
        value: '9:15'
      - type: contains
        value: 555-0127
  - description: "club price list - plain text"
    vars:
      name: Jem
      message: >-
        I need the club on 3, 4 and 5 November. What will the three sessions
        cost?
    metadata:
      reply: >-
        Hi Jem, after-school club costs **£9 per session**, so your three
        sessions on 3, 4 and 5 November come to **£27**. Please remember that
        the club closes at 5:45pm on each of those days.

        Fennick School Office
    assert:
      - type: not-contains
        value: '**'
      - type: contains
        value: £27
  - description: "dentist visit - report it"
    vars:
      name: Kim
      message: >-
        My daughter has the dentist at 10am on 1 December. She will be in by
        11:30. Do I need to ring?
    metadata:
      reply: >-
        Hi Kim, yes please, call the attendance line on 555-0127 by 9:15am
        that day so that we can mark the register. When she arrives at 11:30,
        just bring her to the office to sign in.

        Fennick School Office
    assert:
      - type: python
        value: 25 <= len(output.split()) <= 100
      - type: regex
        value: Fennick School Office\s*$
