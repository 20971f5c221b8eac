import json
import re

from passbar.checks.judging import object_schema
from passbar.providers.local_shape import shape_of


def test_the_shape_takes_only_json_that_fits_the_schema():
    entry = object_schema(reason={"type": "string"}, score={"type": "integer", "enum": [1, 10]})
    shape = shape_of(object_schema(verdicts={"type": "array", "items": entry}))

    def fits(*entries):
        return bool(re.fullmatch(shape, json.dumps({"verdicts": entries}, ensure_ascii=False)))

    assert fits() and fits({"reason": 'It says "é".\n', "score": 10}, {"reason": "", "score": 1})
    assert not fits({"reason": "", "score": 2}) and not fits({"score": 1})
    assert shape_of({"anyOf": []}) == ""
