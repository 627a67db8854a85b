import pytest

from epigraph.api.errors import UsageError
from epigraph.api.settings import LanguageModelSettings, load_settings

ENDPOINT = 'url = "http://127.0.0.1:8000/v1"\nmodel = "small"\n'


def load(folder, table):
    (folder / "settings.toml").write_text(f"[language_model]\n{table}")
    return load_settings(folder).language_model


def test_there_is_no_model_unless_the_user_names_one(tmp_path):
    assert load_settings(tmp_path).language_model is None


def test_table_is_read_into_frozen_values(tmp_path):
    settings = load(tmp_path, 'command = ["llm", "-m", "small"]\nseconds = 2.5\nmax_calls = 0')

    expected = LanguageModelSettings(command=("llm", "-m", "small"), seconds=2.5, max_calls=0)
    assert {settings} == {expected}


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("", "exactly one of"),
        (ENDPOINT + 'local = "a/b"', "exactly one of"),
        (ENDPOINT + "timeout = 3", "unknown key `timeout`"),
        (ENDPOINT + "seconds = true", "`seconds` to be a number"),
        (ENDPOINT + "seconds = nan", "`seconds` to be a number"),
        (ENDPOINT + "retries = -1", "`retries` to be a whole number"),
        ('url = "http://127.0.0.1/v1"', "needs `model`"),
        ('url = "127.0.0.1:8000"', "`url` to be an http"),
        ('url = "http://127.0.0.1:port"', "`url` to be an http"),
        ('command = "llm -m small"', "`command` to be a list"),
        ('command = ["llm", 3]', "`command` to be a list"),
        ("local = 3", "`local` to be one line of text"),
        ('replay = "a"\nrecord = "a"', "cannot both"),
    ],
)
def test_mistake_is_named(tmp_path, table, message):
    with pytest.raises(UsageError, match=message):
        load(tmp_path, table)


@pytest.mark.parametrize(
    ("table", "message"),
    [
        (ENDPOINT + 'api_key = "hunter2"', "environment variable, and name that: api_key_env"),
        (ENDPOINT + 'api_key_env = "gsk_hunter2"', "not the key itself"),
        ('url = "http://me:hunter2@127.0.0.1/v1"', "without a user, password or query"),
        ('url = "http://127.0.0.1/v1?key=hunter2"', "without a user, password or query"),
    ],
)
def test_key_in_the_file_is_refused_without_being_repeated(tmp_path, table, message):
    with pytest.raises(UsageError, match=message) as raised:
        load(tmp_path, table)

    assert "hunter2" not in str(raised.value)


def test_a_name_in_place_of_the_table_is_refused(tmp_path):
    (tmp_path / "settings.toml").write_text('language_model = "small"')

    with pytest.raises(UsageError, match="must be a table"):
        load_settings(tmp_path)
