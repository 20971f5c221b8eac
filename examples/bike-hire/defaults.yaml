# Checks that hold for every reply.
assert:
  - {type: contains, value: Tidewheel Support}
  - {type: javascript, value: 'output.split(/\s+/).length <= 80'}
