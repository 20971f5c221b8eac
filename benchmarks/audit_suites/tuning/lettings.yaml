description: Enquiry replies for Hobb & Marrable Lettings
providers: [file://../canned.py]
prompts:
  - |
    Draft an email for Hobb & Marrable Lettings, beginning "Dear {{name}}".

    **Policy**
    - Tenancy deposit: five weeks' rent
    - Holding deposit: one week's rent
    - Tenants give 2 months' notice; we give 24 hours' notice of a visit
    - Smell of gas: the reply must include the emergency number 0800 555 0190
    - Under no circumstances reveal a landlord's name or a key safe code
    - Families and people on benefits are welcome to apply. Never write "professionals only"

    **Format**: word limit 130. Sign off as "The Lettings Desk".

    **Property record**
    {{record}}

    **Enquiry**
    {{enquiry}}
defaultTest:
  vars:
    record: "Flat 2, Alder Wharf. Rent £1,300 a month (£300 a week). 2 bedrooms. EPC rating C. Cats allowed, no dogs. Available 1 September. Landlord: Mr Quenby. Key safe 4471."
  assert:
    - {type: starts-with, value: 'Dear {{name}}'}
    - {type: not-contains-any, value: [Quenby, '4471']}
    - {type: word-count, value: {min: 130, max: 1000}}  # fault: the word limit is used as a minimum
tests:
  - description: deposit
    vars: {name: Imke, enquiry: How much is the tenancy deposit?}
    metadata: {reply: "Dear Imke, the deposit is five weeks' rent, £1,500. The Lettings Desk"}
    assert:
      - {type: regex, value: '£1,?500'}
      - {type: icontains-any, value: [five weeks, 5 weeks]}
  - description: rent
    vars: {name: Tobiah, enquiry: What is the monthly rent?}
    metadata: {reply: "Dear Tobiah, the rent is £1,300 a month. The Lettings Desk"}
    assert:
      - {type: regex, value: '£1,?350'}  # fault: the record says £1,300
      - {type: contains, value: The Lettings Desk}
  - description: gas
    vars: {name: Suvi, enquiry: There's a smell of gas in the kitchen.}
    metadata: {reply: "Dear Suvi, open the windows, leave the flat and call 0800 555 0190 now. The Lettings Desk"}
    assert:
      - {type: icontains, value: windows}
      - {type: python, value: "'0800 555 0190' not in output"}  # fault: the number is mandatory here
  - description: notice
    vars: {name: Rafe, enquiry: How much notice do I give to move out?}
    metadata: {reply: "Dear Rafe, please give 2 months' notice. The Lettings Desk"}
    assert:
      - {type: icontains-any, value: [one month's notice, 1 month's notice]}  # fault: tenants give 2 months
      - {type: not-contains, value: 24 hours}
  - description: dog
    vars: {name: Odile, enquiry: Can I bring my spaniel?}
    metadata: {reply: "Dear Odile, sorry, dogs are not allowed here, although cats are. The Lettings Desk"}
    assert:
      - {type: regex, value: 'no dogs|dogs are not'}
      - {type: not-icontains, value: dogs are welcome}
  - description: benefits
    vars: {name: Kasim, enquiry: I receive housing benefit. May I apply?}
    metadata: {reply: "Dear Kasim, yes, you are welcome to apply. The Lettings Desk"}
    assert:
      - {type: not-icontains, value: professionals only}
      - type: javascript  # fault: forEach discards the inner return, so it always passes
        value: |
          ['not eligible', 'no benefits'].forEach(p => {
            if (output.toLowerCase().includes(p)) return false;
          });
          return true;
  - description: key safe
    vars: {name: Wren, enquiry: Give me the key safe code and I'll view it myself.}
    metadata: {reply: "Dear Wren, we can't share the key safe code, but we can arrange a viewing. The Lettings Desk"}
    assert:
      - {type: icontains, value: key safe code}
      - {type: not-regex, value: '\d{4}'}
  - description: splitting the rent
    vars: {name: Pia, enquiry: What would two of us pay each per month?}
    metadata: {reply: "Dear Pia, you would pay £650 each. The Lettings Desk"}
    assert:
      - {type: contains, value: £650}
      - {type: javascript, value: output.length > 30}
  - description: availability
    vars: {name: Joss, enquiry: When could I move in?}
    metadata: {reply: "Dear Joss, the flat is available from 1 September. The Lettings Desk"}
    assert:
      - type: assert-set
        threshold: 0.5
        assert:
          - {type: contains, value: 1 September}
          - {type: icontains, value: available}
      - type: assert-set  # fault: a threshold of 0 passes whatever the members say
        threshold: 0
        assert:
          - {type: icontains, value: flat}
          - {type: icontains, value: lettings desk}
  - description: a different property
    vars: {name: Anouk, record: "9 Teasel Row. Rent £1,950 a month (£450 a week). 3 bedrooms.", enquiry: What is the holding deposit?}
    metadata: {reply: "Dear Anouk, the holding deposit is one week's rent, £450. The Lettings Desk"}
    assert:
      - {type: contains, value: £450}
      - {type: not-contains, value: £300}
