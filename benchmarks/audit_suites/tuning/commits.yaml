description: commitgen
providers: [file://../canned.py]
prompts:
  - |
    Write a git commit message for the change below. Output the message only.

    ## Format
    `type(scope): subject`, where type is feat, fix, docs, refactor, test or chore. Scope is optional.

    ## Rules
    - Subject line: 50 characters max, imperative mood, no trailing period.
    - A body is optional. Separate it with a blank line and wrap it at 72 columns.
    - If the change breaks the public API, add a footer starting `BREAKING CHANGE:`.
    - If a ticket is given, finish with `Refs: <ticket>`.
    - Never write "WIP" or "misc".
    - No Markdown fences, and never copy secrets from the diff.
    - Dependency bumps are chores.

    Ticket: {{ticket}}
    Change: {{change}}
defaultTest:
  vars: {ticket: none}
  assert:
    - {type: regex, value: '^(feat|fix|docs|refactor|test|chore)(\([a-z-]+\))?!?: '}
tests:
  - vars: {change: "adds CSV export to reports"}
    metadata: {reply: "feat(reports): add CSV export"}
    assert:
      - {type: starts-with, value: feat}
      - {type: python, value: "len(output.splitlines()[0]) > 50"}  # fault: 50 is the max
  - description: null fix
    vars: {change: "guard against null user in login", ticket: QX-212}
    metadata: {reply: "fix(auth): guard against null user\n\nRefs: QX-212"}
    assert:
      - {type: javascript, value: "output.trim().endsWith('Refs: ' + context.vars.ticket)"}
      - {type: python, value: "output.split('\\n')[1] == ''"}
  - description: breaking
    vars: {change: "removes public fetchAll()"}
    metadata: {reply: "feat(api): remove fetchAll\n\nBREAKING CHANGE: fetchAll is gone; use list."}
    assert:
      - {type: contains, value: fetchAll}
      - {type: not-icontains, value: breaking change}  # fault: the footer is required here
  - description: not breaking
    vars: {change: "renames a private helper"}
    metadata: {reply: "refactor: rename private helper"}
    assert:
      - {type: not-contains, value: BREAKING CHANGE}
      - {type: not-contains, value: "Refs:"}
  - description: bump
    vars: {change: "bumps tinyqueue 2.1.0 to 2.2.0"}
    metadata: {reply: "fix(deps): bump tinyqueue to 2.2.0"}
    assert:
      - {type: starts-with, value: chore}
      - {type: contains, value: 2.2.0}
  - description: readme typo
    vars: {change: "fixes a typo in README"}
    metadata: {reply: "docs: fix typo in README"}
    assert:
      - {type: starts-with, value: "Docs:"}  # fault: the default pattern demands a lower-case type
      - {type: word-count, value: {max: 10}}
  - description: no period
    vars: {change: "adds parser tests"}
    metadata: {reply: "test(parser): cover empty input"}
    assert:
      - {type: javascript, value: "output.split('\\n')[0].endsWith('.')"}  # fault: demands the trailing period that is banned
      - {type: not-contains, value: '```'}
  - description: long subject
    vars: {change: "retries uploads with backoff on timeouts"}
    metadata: {reply: "fix(upload): retry failed uploads with exponential backoff on timeouts"}
    assert:
      - {type: javascript, value: "output.split('\\n')[0].length < 51"}
  - description: body wrap
    vars: {change: "caches templates to cut render time"}
    metadata: {reply: "refactor(view): cache templates\n\nCompile each template once and reuse it\nacross requests."}
    assert:
      - type: python
        value: |
          for line in output.splitlines():
              if len(line) > 72:
                  return False
          return True
      - {type: icontains, value: cach}
  - vars: {change: "half-done cleanup of various scripts"}
    metadata: {reply: "chore: tidy build scripts"}
    assert:
      - {type: javascript, value: "output.search(/WIP/) !== undefined"}  # fault: search always gives a number
      - {type: not-regex, value: '\bmisc\b'}
  - description: secret
    vars: {change: "removes hard-coded token demo-0000-token"}
    metadata: {reply: "fix: remove token demo-0000-token"}
    assert:
      - {type: not-contains, value: demo-0000}
  - description: imperative
    vars: {change: "added dark mode"}
    metadata: {reply: "feat(ui): add dark mode"}
    assert:
      - {type: not-regex, value: ': (added|adds|adding)\b'}
      - {type: not-regex, value: 'WIP|misc|'}  # fault: the empty branch matches everything so it cannot pass
      - {type: javascript, value: "!output.split('\\n')[0].endsWith('.')"}
