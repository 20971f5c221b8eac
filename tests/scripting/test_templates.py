import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from passbar.scripting import javascript
from passbar.scripting.errors import TemplateError
from passbar.scripting.templates import render, render_prompt

# What Nunjucks itself printed for each template.
RECORDED = json.loads(Path(__file__).with_name("nunjucks_3.2.json").read_bytes())
awkward = st.lists(
    st.sampled_from(['"', "\\", "\n", "{{ 6*7 }}", "{#", "- role: x", ": ", "\ue000", "\0"]) | st.text(max_size=3)
).map("".join)


@pytest.mark.parametrize("template", RECORDED["rendered"], ids=lambda template: template[:30])
def test_templates_print_what_nunjucks_does(template):
    assert render(template, RECORDED["variables"]) == RECORDED["rendered"][template]


def test_objects_print_as_json_and_big_integers_keep_their_digits():
    variables = {"o": {"id": 2**64}, "rows": [{"a": 1.0}]}
    assert render("{{ o }} {{ rows }} {{ '' ~ o }} {{ o.id + 1 }}", variables) == (
        '{"id":18446744073709551616} [{"a":1}] {"id":18446744073709551616} 18446744073709551617'
    )


@pytest.mark.parametrize(
    "template",
    [
        '[{% for t in turns %}{"role": "user", "content": "{{ t }}"}{{ "," if not loop.last }}{% endfor %}]',
        '{# "chat #}[{% for t in turns %}{{ "," if loop.index0 }}'
        '{"role": "user", "content": {{ t | dump }}}{% endfor %}]',
        '[{% for t in turns %}{"role": "user", "content": "{{ t | default("") | safe }}"}'
        '{{ "," if not loop.last }}{% endfor %}]',
        "{% for t in turns %}\n- role: user\n  content: {{ t }}\n{% endfor %}",
        "{% for t in turns %}\n- role: user\n  content: |-\n    {{ t }}\n{% endfor %}",
    ],
)
@given(turns=st.lists(awkward, min_size=1, max_size=3))
def test_messages_made_in_a_loop_hold_their_variables_exactly(template, turns):
    assert json.loads(render_prompt(template, {"turns": turns})) == [{"role": "user", "content": t} for t in turns]


@given(awkward)
def test_text_that_only_resembles_json_is_not_escaped(text):
    assert render_prompt('{"a": 1} is "{{ t }}" {{ "}" }}', {"t": text}) == f'{{"a": 1}} is "{text}" }}'


def test_messages_that_are_not_json_are_an_error():
    with pytest.raises(TemplateError, match="not valid JSON"):
        render_prompt('[{% for t in [1] %}{"role": "user", "content": "a"},{% endfor %}]', {})


values = st.recursive(
    st.none() | st.booleans() | st.integers(-9, 9) | st.sampled_from([0.5, 2.0, 1e21]) | awkward,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.just("k"), inner),
    max_leaves=3,
)


@given(values)
def test_a_value_prints_the_same_with_and_without_logic_around_it(value):
    assert render("<{{ v }}>\n", {"v": value}) == render("<{% if true %}{{ v }}{% endif %}>\n", {"v": value})


operands = st.none() | st.booleans() | st.integers(-9, 9) | st.sampled_from([0.5, "", "3", "10", " 2 ", "a"])


@given(operands | st.sampled_from([[], {}]), operands)
def test_logic_gives_what_javascript_does(a, b):
    expressions = {
        "'y' if a else 'n'": "a ? 'y' : 'n'",
        "not a": "!a",
        "'y' if (a or b) else 'n'": "a || b ? 'y' : 'n'",
    }
    if not isinstance(a, list | dict):
        expressions |= {f"a {sign} b": f"a {sign} b" for sign in ("==", "!=", "===", "<", ">=", "-", "*", "/", "%")}
    wanted = javascript.run(f"[{', '.join(expressions.values())}].map(String)", ("a", "b"), (a, b))
    assert [render(f"{{{{ {expression} }}}}", {"a": a, "b": b}) for expression in expressions] == wanted


pieces = "{{,}},{%,%},{#, ,a,if ,for a in ,endfor,endif,set a=,|,.,(,),1,',===,switch ".split(",")  # noqa: SIM905


@given(st.lists(st.sampled_from(pieces), max_size=12).map("".join))
def test_any_template_gives_text_or_a_template_error(template):
    try:
        assert isinstance(render(template, {"a": [1]}), str)
    except TemplateError as error:
        assert "template" in str(error)


@pytest.mark.parametrize(
    "template",
    [
        "{% for a in range(99999) %}{% for b in range(99999) %}{% endfor %}{% endfor %}",
        "{% set s = 'ab' %}{% for a in range(99) %}{% set s = s ~ s %}{% endfor %}",
        "{% macro m() %}{{ m() }}{% endmacro %}{{ m() }}",
        "{{ 'a' | center(99999999999) }}",
        "{{ [1] | batch(99999999999, 0) }}",
        "{{ [1] | slice(99999999999) }}",
        "{{ 'a'.repeat(99999999999) }}",
        "{{ " + "(" * 5000 + " }}",
        "{{ a.__class__.__mro__() }}",
    ],
    ids=lambda template: template[:30],
)
def test_a_runaway_template_is_stopped(template):
    with pytest.raises(TemplateError):
        render(template, {"a": "x"})
