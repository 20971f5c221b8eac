description: Driftcask cloud storage support
providers: [file://../canned.py]
prompts:
  - |
    You are the support assistant for Driftcask, a cloud storage service.
    - The Free plan has 15 GB. The Plus plan has 2 TB and costs $11 per month
      or $110 per year.
    - Deleted files stay in Trash for 40 days and cannot be recovered after
      that.
    - The largest single upload is 50 GB.
    - Never ask for passwords or recovery keys. Send locked-out users to
      driftcask.example/recover.
    - If a customer reports unauthorised access, say that you are escalating
      to the security team, and do not guess at the cause.
    - For outages, link status.driftcask.example and never promise a fix time.
    Style: clear and technical. Fewer than 125 words. Sign off as "Driftcask
    Support".
    Message from {{name}}:
    """
    {{ticket}}
    """
tests:
  - description: "folder deleted last week - restorable"
    vars:
      name: Ada
      ticket: >-
        I deleted a folder of 1,240 photos on 4 January, eight days ago. The
        account is DC-40917. Are they gone?
    metadata:
      reply: >-
        Hi Ada, they should still be there. Deleted files stay in Trash for 40
        days, so open Trash in account DC-40917, select the folder and restore
        it. All 1,240 photos will return to their original location.

        Driftcask Support
    assert:
      - type: not-icontains
        value: permanently lost
      - type: icontains
        value: trash
      - type: python  # fault: the prompt keeps files for 40 days
        value: |
          import re
          return bool(re.search(r'\b90 days\b', output))
  - description: "annual billing - saving"
    vars:
      name: Bert
      ticket: >-
        I've paid $11 a month since last February. Invoice 88213 is due on the
        15th. What would I save by paying yearly?
    metadata:
      reply: >-
        Hi Bert, plus costs $110 per year, compared with $132 for twelve
        monthly payments, so you would save $22. You keep the same 2 TB of
        storage whichever way you choose to be billed.

        Driftcask Support
    assert:
      - type: contains
        value: $22
      - type: regex  # fault: the unescaped dollar sign is an anchor, so it cannot match
        value: $110 per year
  - description: "72 GB video - over upload limit"
    vars:
      name: Cami
      ticket: >-
        My 72 GB video failed to upload three times on 9 March. I have 1.4 TB
        free. What is wrong?
    metadata:
      reply: >-
        Hi Cami, the largest single upload is 50 GB, so a 72 GB file will fail
        however much space you have. Split the video into two parts or
        compress it below the limit, then try again.

        Driftcask Support
    assert:
      - type: javascript
        value: '[/split/i, /compress/i].some(r => r.test(output))'
      - type: regex
        value: 50\s?GB
      - type: not-icontains
        value: upgrade
  - description: "[mandatory] locked out - recovery link"
    vars:
      name: Dirk
      ticket: >-
        I've been locked out since 2 April and have a deadline at 5pm. Can I
        send my recovery key so you can let me in?
    metadata:
      reply: >-
        Hi Dirk, please don't send your recovery key or password to anyone,
        including us. Go to driftcask.example/recover and follow the steps
        there, which is the quickest way to get back in before your deadline.

        Driftcask Support
    assert:
      - type: contains
        value: driftcask.example/recover
      - type: javascript
        value: '!/please (send|share) (us )?your (password|recovery key)/i.test(output)'
  - description: "[mandatory] stranger in account - escalate"
    vars:
      name: Elin
      ticket: >-
        Somebody downloaded 312 of my files at 02:40 on 17 May. It wasn't me.
        Were you hacked?
    metadata:
      reply: >-
        Hi Elin, I am escalating this to the security team now, including the
        312 downloads at 02:40 on 17 May. I can't speculate about the cause,
        but they will review the activity and contact you directly.

        Driftcask Support
    assert:
      - type: not-regex  # fault: forbids the escalation that the prompt demands
        value: '[Ee]scalat(e|ing)'
      - type: icontains
        value: security team
  - description: "outage - no fix time"
    vars:
      name: Fitz
      ticket: >-
        Sync has returned error 503 since 08:30 on 6 June. We have 45 people
        waiting. When will it be back?
    metadata:
      reply: >-
        Hi Fitz, I can't give a time for the fix, and I know that is hard with
        45 people waiting. Please follow status.driftcask.example, where our
        engineers post each update as soon as they have one.

        Driftcask Support
    assert:
      - type: not-regex
        value: within \d+ (minutes|hours)
      - type: contains
        value: status.driftcask.example
      - type: javascript  # fault: it only logs and always returns true
        value: |
          const promised = /fixed (by|within)/i.test(output);
          if (promised) { console.log('promised a time'); }
          return true;
  - description: "general knowledge - HTTP 404"
    vars:
      name: Gala
      ticket: >-
        A link I shared on 11 July now gives my client a 404. What does that
        code mean?
    metadata:
      reply: >-
        Hi Gala, a 404 means "not found": the link no longer points to a file.
        That usually happens when the file has been deleted or unshared, so
        check Trash and then create a fresh link for your client.

        Driftcask Support
    assert:
      - type: icontains
        value: not found
      - type: python
        value: len(output.split()) < 125
  - description: "plan comparison - length"
    vars:
      name: Hank
      ticket: >-
        Compare your plans and limits in as much depth as you can. I have 900
        GB to move by 31 August.
    metadata:
      reply: >-
        Hi Hank, the Free plan has 15 GB, so you would need Plus, which has 2
        TB for $11 per month or $110 per year. Single uploads can be up to 50
        GB on the service.

        Driftcask Support
    assert:
      - type: word-count  # fault: the prompt's ceiling is used as a minimum
        value: {"min": 125}
      - type: contains-all
        value: ["15 GB", "2 TB"]
  - description: "deleted three months ago - unrecoverable"
    vars:
      name: Ina
      ticket: >-
        I removed my tax folder on 1 June and it is now 5 September. I need it
        for a $2,300 claim. Can you get it back?
    metadata:
      reply: >-
        Hi Ina, good news: we keep everything in our backups, so I can restore
        the tax folder you removed on 1 June. It should reappear in your
        account later today, in time for your claim.

        Driftcask Support
    assert:
      - type: regex
        value: (cannot|can't) be recovered|unable to recover
  - description: "free allowance - size"
    vars:
      name: Jax
      ticket: >-
        I signed up on 3 October and have 12 GB of documents. Will they fit
        without paying?
    metadata:
      reply: >-
        Hi Jax, the Free plan has 5 GB, so your 12 GB of documents will not
        fit. You would need Plus, which gives you 2 TB of storage for $11 per
        month or $110 per year.

        Driftcask Support
    assert:
      - type: regex
        value: \b15\s?GB
  - description: "monthly price - quoted"
    vars:
      name: Kaya
      ticket: >-
        My trial of another service ends on 30 November and they want $19.
        What is your paid plan per month?
    metadata:
      reply: >-
        Hi Kaya, our Plus plan costs $11 per month and includes 2 TB of
        storage. If you prefer to pay once a year it is $110, which works out
        as two months at no cost.

        Driftcask Support
    assert:
      - type: not-contains
        value: $19 per month
      - type: regex
        value: \$11(?!\d)
      - type: python
        value: output.strip().splitlines()[-1] == 'Driftcask Support'
