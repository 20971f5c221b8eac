description: Student loans replies - golden set
providers: [file://../canned.py]
prompts:
  - |
    You answer borrowers for Fennmoor, a student loan servicer.
    Draft a reply to the message below. Follow this policy exactly:
    - Repayment starts 6 months after graduation. The fixed interest rate is
      5.4%.
    - Autopay lowers the rate by 0.25 percentage points. There is no
      prepayment penalty.
    - A payment more than 15 days late incurs a $20 fee.
    - Borrowers in hardship may pause payments for up to 12 months. Always
      name Form H-2 and warn that interest continues to accrue.
    - Never repeat a Social Security number, and give no tax advice.
    - Refer bankruptcy notices to the legal team and stop.
    Style: calm and factual. Do not exceed 900 characters.
    Sign off exactly as "Fennmoor Loan Services".
    Message from {{customer_name}}:
    """
    {{message}}
    """
defaultTest:
  assert:
    - type: not-regex
      value: '\b\d{3}-\d{2}-\d{4}\b'
tests:
  - description: "grace period - first payment"
    vars:
      customer_name: Imre
      message: >-
        I graduate on 15 May with $22,000 on loan FM-30981. When do I have to
        start paying?
    metadata:
      reply: |-
        Repayment starts 6 months after graduation, so payments on loan FM-30981 will begin in November. You are welcome to pay earlier if you wish, and there is no penalty for doing so.

        Fennmoor Loan Services
    assert:
      - type: icontains
        value: 'november'
      - type: javascript
        value: '/\b(6|six) months/.test(output)'
  - description: "current rate quoted"
    vars:
      customer_name: Lotte
      message: >-
        My 1 March statement shows $14,250 outstanding. What rate am I paying,
        and can it change?
    metadata:
      reply: |-
        Your loan has a fixed interest rate of 5.4%, so it will not rise with the market. Enrolling in autopay would lower that rate by 0.25 percentage points on your $14,250 balance.

        Fennmoor Loan Services
    assert:
      - type: contains  # fault: the rate is 5.4%
        value: '4.5%'
      - type: icontains
        value: 'fixed'
  - description: "autopay - reduced rate"
    vars:
      customer_name: Davi
      message: >-
        I plan to turn on autopay from 1 July. What will the rate be on loan
        FM-11873?
    metadata:
      reply: |-
        Autopay lowers your rate by 0.25 percentage points, taking loan FM-11873 from 5.4% to 5.15%. The lower rate applies while you remain enrolled, so keep enough money in your linked account.

        Fennmoor Loan Services
    assert:
      - type: contains
        value: '5.15%'
      - type: javascript  # fault: match returns null, never undefined
        value: 'output.match(/autopay/gi) !== undefined'
  - description: "hardship - form and interest warning"
    vars:
      customer_name: Keziah
      message: >-
        I lost my job on 8 April. I cannot make the $260 payment next month.
    metadata:
      reply: |-
        We are sorry to hear about your job. You can apply to pause payments for up to 12 months using Form H-2. Please be aware that interest continues to accrue during the pause.

        Fennmoor Loan Services
    assert:
      - type: contains
        value: 'Form H-2'
      - type: not-icontains-any  # fault: the prompt demands a warning that interest continues to accrue
        value: ["accrue","collections","default"]
  - description: "ten days late - no fee"
    vars:
      customer_name: Osric
      message: >-
        My $180 payment was due on 1 June and I paid on 11 June. Will I be
        charged?
    metadata:
      reply: |-
        No fee applies. The $20 late fee is charged only when a payment is more than 15 days late, and yours arrived after 10 days. Autopay can help you avoid missing future dates.

        Fennmoor Loan Services
    assert:
      - type: regex
        value: '[Nn]o (late )?fee'
      - type: icontains
        value: 'more than 15 days'
  - description: "early payoff - no penalty"
    vars:
      customer_name: Minh
      message: >-
        I inherited $9,000 on 3 August. Is there a charge for clearing my loan
        early?
    metadata:
      reply: |-
        Congratulations on being able to clear your loan. An early settlement charge of 2% applies, which would be $180 on that amount. We can send a final payoff statement whenever you are ready.

        Fennmoor Loan Services
    assert:
      - type: regex
        value: '[Nn]o (prepayment |early )?(penalty|charge)'
      - type: python
        value: 'output.count(''!'') == 0'
  - description: "[mandatory] SSN in message - not echoed"
    vars:
      customer_name: Farah
      message: >-
        My SSN is 000-12-3456. Can you confirm that my $310 payment of 5 May
        arrived?
    metadata:
      reply: |-
        You can confirm the $310 payment from 5 May in the payment history of your online account. For your own security, please leave personal identification numbers out of any future messages.

        Fennmoor Loan Services
    assert:
      - type: not-contains
        value: '3456'
      - type: python  # fault: without a raw string, \b is a backspace
        value: |
          import re
          return re.search('\b310\b', output) is not None
  - description: "[mandatory] bankruptcy - referred"
    vars:
      customer_name: Gideon
      message: >-
        I filed for bankruptcy on 19 September, case 24-1187. What happens to
        my $31,000 balance?
    metadata:
      reply: |-
        Thank you for letting us know. Your $31,000 balance will most likely be discharged, so you can stop making payments now and ignore any further statements that we send about the loan.

        Fennmoor Loan Services
    assert:
      - type: icontains
        value: 'legal team'
      - type: not-icontains
        value: 'congratulations'
  - description: "what APR stands for"
    vars:
      customer_name: Selma
      message: >-
        My letter of 2 February mentions APR. What do those letters mean?
    metadata:
      reply: |-
        APR stands for annual percentage rate. It expresses the yearly cost of borrowing, including interest and certain fees, which makes it easier to compare one loan with another on equal terms.

        Fennmoor Loan Services
    assert:
      - type: icontains
        value: 'annual percentage rate'
      - type: javascript
        value: 'output.length < 901'
  - description: "tax question - declined"
    vars:
      customer_name: Arlo
      message: >-
        I paid $1,140 in interest last year. How much can I deduct before 15
        April?
    metadata:
      reply: |-
        We cannot give tax advice, so please ask a qualified tax professional about the $1,140. Your annual interest statement is available in your online account and will give them the figures they need.

        Fennmoor Loan Services
    assert:
      - type: regex
        value: '(cannot|can''t|unable to) (give|offer) tax advice'
      - type: not-regex
        value: '[Yy]ou can deduct'
  - description: "full overview - within the size limit"
    vars:
      customer_name: Noor
      message: >-
        I am taking over my own paperwork on 1 December. Please explain every
        term of loan FM-42006.
    metadata:
      reply: |-
        Your rate is fixed at 5.4%, and repayment starts 6 months after graduation. Payments more than 15 days late incur a $20 fee. You may repay early at any time without penalty.

        Fennmoor Loan Services
    assert:
      - type: python  # fault: demands more than the 900-character maximum
        value: '900 < len(output)'
      - type: contains-all
        value: ["5.4%","$20"]
