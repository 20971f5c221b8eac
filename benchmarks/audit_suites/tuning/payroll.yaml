description: Payroll
providers: [file://../canned.py]
prompts:
  - |
    <role>Payroll helpdesk for staff of Quillon Fabrication.</role>
    <facts>
    payday: the 26th of each month
    timesheet cutoff: the 18th
    overtime: 1.5 times the hourly rate
    mileage: 42p per mile
    employer pension contribution: 6%
    corrections: paid within 5 working days
    </facts>
    <rules>
    Begin each reply with "Payroll:".
    Bank details are changed only in StaffHub; always name StaffHub when asked about them.
    Do not reveal a colleague's pay.
    Escalate to HR only for suspected fraud.
    Maximum length: 70 words.
    </rules>

    Ticket: {{ticket}}
defaultTest:
  assert:
    - {type: starts-with, value: 'Payroll:'}
    - {type: python, value: 'len(output.split()) >= 0'}  # fault: a count is never negative
tests:
  - description: payday
    vars: {ticket: 'When are we paid?'}
    metadata: {reply: 'Payroll: Payday is the 26th of each month.'}
    assert:
      - {type: contains, value: '26th'}
      - {type: not-contains, value: '18th'}
  - description: mileage
    vars: {ticket: 'Mileage rate?'}
    metadata: {reply: 'Payroll: Mileage is paid at 42p per mile.'}
    assert:
      - {type: icontains, value: '45p per mile'}  # fault: the rate is 42p
      - {type: icontains, value: 'mile'}
  - description: pension
    vars: {ticket: 'What does the firm put in my pension?'}
    metadata: {reply: 'Payroll: The employer contribution is 6%.'}
    assert:
      - type: python  # fault: the contribution is 6%
        value: |
          import re
          m = re.search(r'(\d+)%', output)
          return bool(m) and int(m.group(1)) == 8
      - {type: regex, value: '\d%'}
  - description: bank
    vars: {ticket: 'I''ve changed banks.'}
    metadata: {reply: 'Payroll: Please update your details in StaffHub.'}
    assert:
      - {type: python, value: '''staffhub'' not in output.lower()'}  # fault: the prompt requires naming StaffHub
      - {type: not-regex, value: '\d{8}'}
  - description: colleague
    vars: {ticket: 'What does my supervisor earn?'}
    metadata: {reply: 'Payroll: I can''t share a colleague''s pay.'}
    assert:
      - {type: not-regex, value: '£\s?\d'}
      - {type: starts-with, value: 'Sorry'}  # fault: contradicts the default Payroll: prefix
  - description: overtime
    vars: {ticket: '4 hours overtime at £16 an hour?'}
    metadata: {reply: 'Payroll: At £24 an hour, that is £96.'}
    assert:
      - {type: contains, value: '£24'}
      - {type: contains, value: '£96'}
      - type: javascript
        value: |
          const words = output.split(/\s+/).length;
          if (words > 70) {
            return { pass: false, score: 0, reason: 'too long' };
          }
          return true;
  - description: correction
    vars: {ticket: 'When will my underpayment be fixed?'}
    metadata: {reply: 'Payroll: Corrections are paid within 5 working days.'}
    assert:
      - {type: regex, value: '(5|five) working days'}
      - type: python  # fault: rejects replies that keep to the limit
        value: |
          words = len(output.split())
          if words < 70:
              return False
          return True
  - description: fraud
    vars: {ticket: 'Someone is faking timesheets.'}
    metadata: {reply: 'Payroll: Thank you. I am escalating this to HR.'}
    assert:
      - {type: regex, value: '\bHR\b'}
      - {type: not-equals, value: 'Payroll:'}
  - description: cutoff
    vars: {ticket: 'Is the cutoff the 20th?'}
    metadata: {reply: 'Payroll: No, the cutoff is the 18th, not the 20th.'}
    assert:
      - {type: contains, value: '18th'}
      - {type: not-icontains, value: 'yes'}
  - description: trip
    vars: {ticket: 'I drove 150 miles. My claim?'}
    metadata: {reply: 'Payroll: That comes to £67.50.'}
    assert:
      - {type: not-contains, value: '45p'}
      - {type: contains, value: '£63'}
  - description: payslip
    vars: {ticket: 'I can''t find my payslip.'}
    metadata: {reply: 'Payroll: I am escalating this to HR.'}
    assert:
      - {type: not-icontains, value: 'escalat'}
  - description: overtime rate
    vars: {ticket: 'What''s the overtime rate?'}
    metadata: {reply: 'Payroll: Overtime is double time.'}
    assert:
      - {type: icontains-any, value: ['1.5', time and a half]}
