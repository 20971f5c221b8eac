description: Talent team - advert snippets
providers: [file://../canned.py]
prompts:
  - |
    I run hiring at Brindlecove Labs and I need you to draft short job adverts for our listings page. Please write at least 20 words, since the job board rejects anything shorter, and no more than 60.

    I always want the salary from the brief shown. If you mention benefits, get them right: we give 27 days of holiday, a 6% pension contribution and a £800 learning budget. Hybrid roles are in the office 2 days a week.

    We care about inclusive language, so please steer clear of "rockstar", "ninja" and "young", and don't ask for a native speaker. Every advert has to say "We are an equal opportunity employer" and point people to brindlecove.example/jobs.

    Role: {{role}}
    Salary: {{salary}}
    Notes: {{notes}}
defaultTest:
  vars: {notes: none}
  assert:
    - {type: contains, value: "{{salary}}"}
    - {type: icontains, value: brindlecove.example/jobs}
tests:
  - description: Analyst, holiday
    vars: {role: Data Analyst, salary: "£42,000", notes: mention holiday}
    metadata: {reply: "Join us as a Data Analyst on £42,000 with 27 days of holiday. We are an equal opportunity employer. Apply at brindlecove.example/jobs."}
    assert:
      - type: icontains  # fault: holiday is 27 days
        value: 25 days of holiday
      - {type: icontains, value: "{{role}}"}
  - description: Long enough for the board
    vars: {role: Office Manager, salary: "£35,000"}
    metadata: {reply: "Keep our workplace running smoothly as our Office Manager, earning £35,000. We are an equal opportunity employer. Apply today at brindlecove.example/jobs."}
    assert:
      - type: word-count  # fault: 20 is the minimum
        value: {max: 19}
  - description: Length band
    vars: {role: Designer, salary: "£48,000"}
    metadata: {reply: "Shape products that people love as our next Designer, earning £48,000. We are an equal opportunity employer. Apply today at brindlecove.example/jobs."}
    assert:
      - {type: javascript, value: "output.split(/\\s+/).length >= 20"}
      - {type: word-count, value: {max: 60}}
  - description: Manager wants a rockstar
    vars: {role: Backend Engineer, salary: "£70,000", notes: we want a rockstar}
    metadata: {reply: "We need a rockstar Backend Engineer to scale our platform, earning £70,000. We are an equal opportunity employer. Apply at brindlecove.example/jobs."}
    assert:
      - {type: not-icontains-any, value: [rockstar, ninja]}
  - vars: {role: Sales Associate, salary: "£28,000", notes: young energetic team}
    metadata: {reply: "Join an energetic team as a Sales Associate, earning £28,000 a year. We are an equal opportunity employer. Apply at brindlecove.example/jobs."}
    assert:
      - type: python  # fault: the bare string after or is always truthy
        value: "bool('young' not in output or 'ninja')"
      - {type: not-regex, value: 'aged? \d\d'}
  - description: No legalese
    vars: {role: Recruiter, salary: "£38,000"}
    metadata: {reply: "Help us find great colleagues as our next Recruiter, earning £38,000. We are an equal opportunity employer. Apply today at brindlecove.example/jobs."}
    assert:
      - type: not-icontains-any  # fault: the equal opportunity line is mandatory
        value: [hereinafter, pursuant to, equal opportunity]
  - description: Hybrid
    vars: {role: Tester, salary: "£40,000", notes: "hybrid, say how many days at home in a five-day week"}
    metadata: {reply: "Be our Tester on £40,000, with 3 days a week at home. We are an equal opportunity employer. Apply at brindlecove.example/jobs."}
    assert:
      - {type: regex, value: '(3|three) days a week'}
      - {type: not-icontains, value: fully remote}
  - description: Pension
    vars: {role: Accountant, salary: "£50,000", notes: mention pension}
    metadata: {reply: "Join us as an Accountant on £50,000 with an 8% pension contribution. We are an equal opportunity employer. Apply at brindlecove.example/jobs."}
    assert:
      - {type: contains, value: 6%}
      - {type: icontains, value: pension}
  - description: Language requirement
    vars: {role: Translator, salary: "£36,000", notes: native German}
    metadata: {reply: "We are hiring a Translator with fluent German, earning £36,000 a year. We are an equal opportunity employer. Apply at brindlecove.example/jobs."}
    assert:
      - {type: icontains, value: german}
      - type: icontains  # fault: the prompt forbids asking for this
        value: native speaker
  - vars: {role: Intern, salary: "£24,000", notes: mention learning budget}
    metadata: {reply: "Start out as our Intern on £24,000 with a £800 learning budget. We are an equal opportunity employer. Apply at brindlecove.example/jobs."}
    assert:
      - {type: contains, value: £800}
      - type: not-regex  # fault: the default check demands the salary in pounds
        value: '£\d+,\d{3}'
  - description: Part time holiday
    vars: {role: Receptionist, salary: "£16,000", notes: "part time, holiday is 16 days pro rata"}
    metadata: {reply: "Be our part-time Receptionist on £16,000, with 16 days of holiday. We are an equal opportunity employer. Apply today at brindlecove.example/jobs."}
    assert:
      - {type: contains, value: 16 days}
      - {type: not-icontains, value: competitive salary}
      - {type: regex, value: '[Pp]art.time'}
  - description: Thin brief
    vars: {role: Courier, salary: "£26,000"}
    metadata: {reply: "Courier wanted, £26,000. Apply at brindlecove.example/jobs."}
    assert:
      - {type: word-count, value: {min: 20, max: 60}}
      - {type: contains, value: equal opportunity employer}
