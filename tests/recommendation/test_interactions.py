import csv
import json

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from epigraph.api.errors import UsageError
from epigraph.recommendation.training.interactions import read_interactions

NAMES = st.text('ab,;"é \n', min_size=1).filter(lambda name: name == name.strip())


def read(tmp_path, data, name="i.csv", columns=None):
    (tmp_path / name).write_bytes(data if isinstance(data, bytes) else data.encode())
    return read_interactions(tmp_path / name, columns)


@pytest.mark.parametrize(
    "text",
    [
        "user,item,time\nann,b,10\nann,a,9\n",
        "\ufeffTimestamp;Rating;Item ID;user_id\r\n1.5;4;b;ann\r\n;;;\r\n1;2;a;ann",
        "Exported reading\n\nuser\titem\tdate\nann\tb\t2 March 2024\nann\ta\t2024-03-01 10:00\n",
        'user, item, time\nann, "a", 5\nann, b , 5\n',
    ],
)
def test_files_as_people_save_them(tmp_path, text):
    assert read(tmp_path, text) == {"ann": ["a", "b"]}


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=50)
@given(st.lists(st.tuples(NAMES, NAMES, st.integers(0, 9))), st.sampled_from(",;\t"))
def test_both_formats_give_each_users_items_in_order(tmp_path, rows, delimiter):
    with (tmp_path / "w.csv").open("w", newline="") as file:
        csv.writer(file, delimiter=delimiter).writerows([("who", "what", "when"), *rows])
    lines = (json.dumps({"user": user, "item": item, "time": time}) for user, item, time in rows)
    ordered = sorted(rows, key=lambda row: row[2])
    expected = {user: [item for other, item, _ in ordered if other == user] for user, _, _ in rows}

    assert read_interactions(tmp_path / "w.csv", "who,what,when") == expected
    assert read(tmp_path, "\n".join(lines), "i.jsonl") == expected


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("i.csv", "a,b,c\n1,2,3", "no header names user, item, time"),
        ("i.csv", "user,item,time\nann,a,1\nann,b", 'line 3 has no "time"'),
        ("i.csv", "user,item,time\nann,a,01/02/2024", "line 2.*ambiguous"),
        ("i.csv", "user,item,time".encode("utf-16"), "save it again as UTF-8"),
        ("i.csv", 'user,item,time\n"' + "a" * 200_000, "not CSV"),
        ("i.jsonl", '{"user": 1, "item": [2], "time": 3}', 'line 1 has no "item"'),
        ("i.jsonl", "\n[1]", "line 2 is no JSON object"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_file_is_refused_with_its_line(tmp_path, name, data, message):
    with pytest.raises(UsageError, match=message):
        read(tmp_path, data, name)
