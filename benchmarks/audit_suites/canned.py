"""Answers each test with the policy-following reply in its metadata."""


def call_api(prompt, options, context):
    return {"output": context["test"]["metadata"]["reply"]}
