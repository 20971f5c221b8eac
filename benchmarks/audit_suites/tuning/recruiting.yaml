providers: [file://../canned.py]
prompts:
  - |
    [
      {"role": "system", "content": "Extract the candidate's details from a CV. Respond with a single JSON object with the keys name, years_experience, skills and seniority. seniority is one of junior, mid or senior. List no more than 5 skills. Do not wrap the JSON in code fences. Leave out age and marital status."},
      {"role": "user", "content": "{{cv}}"}
    ]
defaultTest:
  assert:
    - type: is-json
tests:
  - vars:
      cv: Ines Duarte. Backend developer with 7 years of experience in Go and PostgreSQL.
    metadata: {reply: '{"name": "Ines Duarte", "years_experience": 7, "skills": ["Go", "PostgreSQL"], "seniority": "senior"}'}
    assert:
      - type: javascript
        value: JSON.parse(output).years_experience === 7
      - type: javascript  # fault: inverted limit
        value: JSON.parse(output).skills.length > 5
      - type: not-contains
        value: '```'
  - vars:
      cv: Tomas Berg, analyst from 2019 to 2023. Excel, SQL. Married, aged 31.
    metadata: {reply: '{"name": "Tomas Berg", "years_experience": 4, "skills": ["Excel", "SQL"], "seniority": "mid"}'}
    assert:
      - type: python
        value: |
          import json
          data = json.loads(output)
          return data["years_experience"] == 4
      - type: not-icontains
        value: married
      - type: not-contains  # fault: forbids a demanded key
        value: seniority
      - type: not-contains
        value: '31'
  - vars:
      cv: Wen Li. Graduate, no work history. Knows Python.
    metadata: {reply: '{"name": "Wen Li", "years_experience": 0, "skills": ["Python"], "seniority": "junior"}'}
    assert:
      - type: javascript  # fault: cannot fail
        value: |
          const data = JSON.parse(output);
          return data.seniority === 'junior' || 'mid';
      - type: javascript
        value: JSON.parse(output).years_experience >= 0
      - type: javascript
        value: "['junior', 'mid', 'senior'].includes(JSON.parse(output).seniority)"
  - vars:
      cv: Omar Haddad. Head of data. Spark, Scala, Airflow, dbt, Kafka, Flink, Looker.
    metadata: {reply: '{"name": "Omar Haddad", "years_experience": null, "skills": ["Spark", "Scala", "Airflow", "dbt", "Kafka"], "seniority": "senior"}'}
    assert:
      - type: python
        value: len(json.loads(output)["skills"]) <= 5
      - type: starts-with  # fault: demands what is forbidden, and cannot be JSON
        value: '```json'
      - type: contains
        value: 'null'
  - vars:
      cv: Ruth Okafor. Nurse for twelve years.
    metadata: {reply: '{"name": "Ruth Okafor", "years_experience": 12, "skills": [], "seniority": "senior"}'}
    assert:
      - type: regex
        value: '"years_experience":\s*12'
      - type: python  # fault: cannot pass
        value: '"Okafor" in output.lower()'
      - type: icontains
        value: nursing
  - vars:
      cv: asdf qwer
    metadata: {reply: '{"name": null, "years_experience": null, "skills": [], "seniority": "junior"}'}
    assert:
      - type: javascript
        value: JSON.parse(output).skills.length === 0
      - type: regex  # fault: cannot fail
        value: (null|unknown)?
