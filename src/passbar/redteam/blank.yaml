# Loaded in place of a suite's tests, to get a case with only what defaultTest gives: variables, options and transforms.
- vars: {}
  options: {disableDefaultAsserts: true}
