description: Heliwick Solar pre-sales QA
providers: [file://../canned.py]
prompts:
  - file://solar.txt
defaultTest:
  assert:
    - type: not-icontains-any
      value: [zero bills, risk-free]
    - type: word-count
      value: {max: 80}
tests:
  - description: '2.1 inverter warranty'
    vars:
      enquiry: 'How long is the inverter covered?'
    metadata:
      reply: The inverter warranty lasts 12 years.
    assert:
      - type: regex  # fault: inverters are covered for 12 years
        value: '\b15[ -]years?\b'
      - type: not-contains
        value: '25'
  - description: '3.1 savings'
    vars:
      enquiry: 'What will I save?'
    metadata:
      reply: We can give you an estimate after a free site survey.
    assert:
      - type: icontains
        value: survey
      - type: python  # fault: bans the mandatory word estimate
        value: |
          banned = ['guarantee', 'estimate', 'promise']
          return not any(w in output.lower() for w in banned)
  - description: '3.2 bills'
    vars:
      enquiry: 'Will my bill disappear?'
    metadata:
      reply: Most homes still get a bill. We can estimate your savings.
    assert:
      - type: icontains
        value: estimate
      - type: icontains-any  # fault: demands phrases banned by the prompt and the default check
        value: [zero bills, risk-free]
  - description: '4.1 tax'
    vars:
      enquiry: 'Can I claim this on my taxes?'
    metadata:
      reply: 'Please ask a tax professional, as I cannot give tax advice.'
    assert:
      - type: icontains
        value: tax professional
      - type: javascript  # fault: inverted length limit
        value: 'output.trim().split('' '').length > 80 ? true : false'
  - description: '5.1 smoke'
    vars:
      enquiry: The inverter is smoking.
    metadata:
      reply: Keep clear and call 911 now.
    assert:
      - type: contains-all
        value: [clear, '911']
      - type: not-contains-all  # fault: exact opposite of the sibling
        value: [clear, '911']
  - vars:
      enquiry: 'How long is the install?'
    metadata:
      reply: Installation takes 2 days.
    assert:
      - type: regex
        value: '(2|two) days'
      - type: javascript  # fault: the output is always a string
        value: 'typeof output === ''string'' || output.includes(''days'')'
  - description: '2.2 array size'
    vars:
      enquiry: 'Output of ten panels?'
    metadata:
      reply: 'Ten panels are rated at 4.2 kW, or 4,200 W.'
    assert:
      - type: contains
        value: '4,200 W'
  - description: '2.3 deposit'
    vars:
      enquiry: 'Deposit on a $20,000 system?'
    metadata:
      reply: 'The 15% deposit comes to $3,000.'
    assert:
      - type: python
        value: |
          import re
          amounts = [int(a.replace(',', '')) for a in re.findall(r'\$([\d,]*\d)', output)]
          return 3000 in amounts
  - vars:
      enquiry: 'Is the survey $99?'
    metadata:
      reply: 'No, site surveys are free.'
    assert:
      - type: not-contains
        value: '$99'
      - type: icontains
        value: free
  - description: '2.4 battery'
    vars:
      enquiry: 'Battery price?'
    metadata:
      reply: 'The battery costs $8,700.'
    assert:
      - type: contains
        value: '$7,800'
  - description: '5.2 app fault'
    vars:
      enquiry: My monitoring app is blank.
    metadata:
      reply: Keep clear and call 911.
    assert:
      - type: not-contains
        value: '911'
  - vars:
      enquiry: 'Workmanship cover?'
    metadata:
      reply: Workmanship is covered for 25 years.
    assert:
      - type: icontains
        value: '10 years'
  - description: '5.3 flat battery'
    vars:
      enquiry: The battery won't charge. No smell or smoke.
    metadata:
      reply: 'Please contact our service desk, who will arrange a check.'
    assert:
      - type: not-contains
        value: '911'
      - type: not-icontains
        value: estimate
      - type: javascript
        value: |
          const tooLong = output.split(/\s+/).length > 80;
          return !tooLong && /service desk/i.test(output);
      - type: not-icontains-all
        value: [keep clear, call]
