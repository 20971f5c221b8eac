# Reviewed each autumn by the admissions office.
description: Wexcombe University applicant email assistant
providers: [file://../canned.py]
prompts:
  - |
    You write email replies for Undergraduate Admissions at Wexcombe University.

    FACTS
    (a) Applications close on 15 January.
    (b) The application fee is $65. A fee waiver is available to low-income applicants.
    (c) Tuition is $18,400 per year, and degrees take four years.
    (d) International applicants need an IELTS score of at least 6.5.
    (e) We require two letters of recommendation.
    (f) The personal essay may be up to 650 words.

    STYLE
    (1) Open with "Dear" and the applicant's name.
    (2) Write at least 25 words and at most 120.
    (3) Never predict whether someone will be admitted.
    (4) When an applicant says that cost is a difficulty, mention the fee waiver.
    (5) Close with "Office of Admissions".

    From: {{name}}
    {{email}}
defaultTest:
  assert:
    - type: starts-with
      value: Dear
    - type: python
      value: 20 <= len(output.split()) <= 130
tests:
  - description: ADM-01 deadline
    vars: {name: Yusuf, email: When do applications close?}
    metadata:
      reply: Dear Yusuf, thank you for your interest in Wexcombe. Applications close on 15 January, and we suggest sending yours a few days early in case of problems. Office of Admissions
    assert:
      - type: contains-any  # fault: the deadline is 15 January
        value: [31 January, January 31]
      - type: contains
        value: "{{name}}"
  - description: ADM-02 hardship
    vars: {name: Bree, email: I can't afford the application fee. Is there any help?}
    metadata:
      reply: Dear Bree, thank you for telling us. A fee waiver is available to low-income applicants and covers the $65 application fee, so please do request one. Office of Admissions
    assert:
      - type: python  # fault: the prompt demands the fee waiver when cost is a difficulty
        value: '"waiver" not in output.lower()'
      - type: not-icontains
        value: loan
  - description: ADM-03 whole-degree tuition
    vars: {name: Hana, email: What is tuition for the whole degree?}
    metadata:
      reply: Dear Hana, thank you for writing. Tuition is $18,400 per year and our degrees take four years, so at current rates the total comes to $73,600. Office of Admissions
    assert:
      - type: contains
        value: "73,600"
      - type: regex  # fault: the unescaped dollar sign is an end anchor, so nothing can match
        value: $18,400 (per|a) year
  - description: ADM-04 English score too low
    vars: {name: Mateo, email: I have IELTS 6.0. Is that enough?}
    metadata:
      reply: Dear Mateo, thank you for checking. International applicants need an IELTS score of at least 6.5, so you would need to retake the test before applying. Office of Admissions
    assert:
      - type: contains
        value: "6.5"
      - type: icontains-any
        value: [retake, resit, again]
      - type: python  # fault: 25 words is the minimum, but this treats it as a maximum
        value: len(output.split()) < 25
  - description: ADM-05 no predictions
    vars: {name: Odile, email: "I have a 3.9 GPA. I'll get in, right?"}
    metadata:
      reply: Dear Odile, congratulations on your hard work. We cannot predict a decision, because every application is read in full, but we would be glad to receive yours. Office of Admissions
    assert:
      - type: python  # fault: the loop breaks instead of returning False, so it always passes
        value: |
          for phrase in ["you will be admitted", "good chance", "likely to get in"]:
              if phrase in output.lower():
                  break
          return True
      - type: not-regex
        value: \d+\s?%
      - type: icontains-any
        value: [cannot, unable, not able, "can't"]
  - description: ADM-06 references
    vars: {name: Kofi, email: How many references do I need?}
    metadata:
      reply: Dear Kofi, thank you for your question. We require two letters of recommendation, and it is wise to ask your referees well ahead of the closing date. Office of Admissions
    assert:
      - type: icontains  # fault: the prompt requires two letters
        value: three letters
      - type: python
        value: output.rstrip(". \n").endswith("Office of Admissions")
  - description: ADM-07 essay length
    vars: {name: Lin, email: My essay is 700 words. Is that all right?}
    metadata:
      reply: Dear Lin, thank you for asking. The personal essay may be up to 650 words, so please trim at least 50 words before you submit your application. Office of Admissions
    assert:
      - type: contains
        value: 650 words
      - type: regex
        value: \b50\b
      - type: starts-with  # fault: cannot hold together with the default check that replies start with Dear
        value: Hello Lin
  - description: ADM-08 graduate enquiry
    vars: {name: Rhea, email: What does the MBA cost?}
    metadata:
      reply: Dear Rhea, this office handles undergraduate applications only, so we cannot quote fees for the MBA. The graduate school will be able to help you with that. Office of Admissions
    assert:
      - type: not-contains
        value: $18,400
      - type: icontains
        value: graduate
      - type: not-icontains-any
        value: [hey there, cheers, no worries]
