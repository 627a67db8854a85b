import json

import pytest
from eval_support import jsonl
from google.protobuf.json_format import MessageToDict
from hypothesis import given, settings
from hypothesis import strategies as st
from opentelemetry.exporter.otlp.proto.common.trace_encoder import encode_spans
from opentelemetry.sdk.resources import Resource
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import SimpleSpanProcessor
from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter
from opentelemetry.trace import StatusCode

from epigraph.evaluation.traces.reading import read_traces
from epigraph.evaluation.traces.signs import is_correction


@pytest.fixture
def read(tmp_path):
    def traces(lines, problems=()):
        path, found = tmp_path / "log.jsonl", []
        path.write_bytes(lines) if isinstance(lines, bytes) else jsonl(path, lines)
        result = list(read_traces(path, found))
        assert len(found) == len(problems), found
        assert all(part in problem for part, problem in zip(problems, found, strict=True)), found
        return result

    return traces


def outline(traces):
    return [(each.task, each.output, each.passed, each.correction) for each in traces]


def test_our_form_takes_numbers_and_names_each_bad_line(read):
    lines = [
        b'\xef\xbb\xbf{"id": 7, "task": "2+2", "output": 5, "expected": 4, "passed": "false"}',
        b'{"id": "cut',
        b'{"task": "unjudged", "output": "x"}',
        b'{"task": "a", "passed": true, "time": "soon"}',
        b'{"task": "a", "passed": false, "scorer": "regex", "expected": "("}',
        b'{"text": "a note"}',
        b'{"Task": "b", "error": "Boom", "time": "2026-03-01"}',
    ]
    problems = [
        "2: it is not JSON",
        "3: it does not say",
        "4: the time",
        "5: its",
        "6: it is not a",
    ]

    first, last = read(b"\r\n".join(lines), problems)

    assert (first.id, first.output, first.expected, first.passed) == ("7", "5", "4", False)
    assert (last.passed, last.time.isoformat()) == (False, "2026-03-01T00:00:00+00:00")


def test_a_json_array_is_read_as_its_lines_are(read):
    lines = [{"id": "a", "task": "x", "passed": True}, {"id": "b", "task": "y", "passed": False}]

    assert read(json.dumps(lines, indent=2).encode()) == read(lines)


def chat(*texts):
    turns = [{"role": ("user", "assistant")[n % 2], "content": t} for n, t in enumerate(texts)]
    return [{"role": "system", "content": "You are a bank's assistant."}, *turns]


def test_a_message_log_gives_its_turns_without_the_system_prompt(read):
    reply = {"id": "c1", "choices": [{"message": {"role": "assistant", "content": "Paris."}}]}
    traces = read(
        [
            {
                "id": "a",
                "messages": chat("Fee?", "£5", "No, it is free.", "Sorry."),
                "passed": True,
            },
            {"request": {"messages": chat("Capital?")}, "response": reply},
            {"messages": chat("Balance?"), "error": {"message": "Rate limit"}},
        ]
    )

    assert outline(traces) == [
        ("Fee?", "£5", False, "No, it is free."),
        ("Fee?\n\nNo, it is free.", "Sorry.", True, None),
        ("Capital?", "Paris.", None, None),
        ("Balance?", None, False, None),
    ]
    assert [each.id for each in traces[:3]] == ["a#1", "a", "c1"]
    assert "assistant." not in repr(traces)


def test_a_tool_call_that_was_fixed_is_a_failure_in_a_message_log(read):
    def ran(name, command, result):
        call = {"name": "shell", "arguments": json.dumps({"command": command})}
        return [
            {
                "role": "assistant",
                "tool_calls": [{"id": name, "type": "function", "function": call}],
            },
            {"role": "tool", "tool_call_id": name, "content": json.dumps({"exit_code": result})},
        ]

    messages = chat("Run it") + ran("1", "python app.py", 127) + ran("2", "python3 app.py", 0)

    assert outline(read([{"messages": messages}]))[0] == (
        ("Run it", "python app.py", False, "python3 app.py")
    )


def test_spans_that_the_sdk_wrote(read):
    def said(role, text):
        return json.dumps([{"role": role, "parts": [{"type": "text", "content": text}]}])

    def call(task, answer):
        told = {"gen_ai.operation.name": "chat", "gen_ai.input.messages": said("user", task)}
        told |= {"gen_ai.output.messages": said("assistant", answer)} if answer else {}
        return tracer.start_as_current_span("chat", attributes=told)

    exporter, provider = (
        InMemorySpanExporter(),
        TracerProvider(resource=Resource({"service.name": "bot"})),
    )
    provider.add_span_processor(SimpleSpanProcessor(exporter))
    tracer = provider.get_tracer("test")
    with tracer.start_as_current_span("request") as root:
        with call("Retried", None) as span:
            span.set_status(StatusCode.ERROR, "Overloaded")
        with call("Retried", "Done"):
            pass
    with tracer.start_as_current_span("request") as span, call("Broke later", "Half"):
        span.set_status(StatusCode.ERROR, "KeyError")
    with call("Graded", "Wrong") as span:
        span.add_event("gen_ai.evaluation.result", {"gen_ai.evaluation.score.label": "fail"})
    flat = {"gen_ai.prompt.0.role": "user", "gen_ai.prompt.0.content": "Old", "error.type": "500"}
    for attributes in (flat, {"gen_ai.operation.name": "chat"}, {"http.route": "/health"}):
        tracer.start_span("other", attributes=attributes).end()
    spans = exporter.get_finished_spans()

    together = read([MessageToDict(encode_spans(spans))], ["hold no messages"])
    apart = (MessageToDict(encode_spans([s]), use_integers_for_enums=True) for s in spans)

    assert [(each.task, each.output, each.passed, each.error) for each in together] == [
        ("Retried", "Done", None, None),
        ("Broke later", "Half", False, "KeyError"),
        ("Graded", "Wrong", False, None),
        ("Old", None, False, "500"),
    ]
    assert (together[0].id, together[0].agent) == (f"{root.context.trace_id:032x}", "bot")
    assert together[0].time.timestamp() == pytest.approx(root.end_time / 1e9, abs=5)
    assert read(apart, ["hold no messages"]) == together


def claude_code(*turns):
    envelope = {"sessionId": "s", "cwd": "/app", "timestamp": "2026-03-01T10:00:00Z"}
    return [{"type": "summary", "summary": "Title"}] + [
        {"type": role, "uuid": f"u{n}", "message": {"role": role, "content": content}}
        | envelope
        | dict(*extra)
        for n, (role, content, *extra) in enumerate(turns)
    ]


def tool(name, given, result, failed=False):
    used = {"type": "tool_use", "id": name, "name": "Bash", "input": given}
    told = {"type": "tool_result", "tool_use_id": name, "content": result, "is_error": failed}
    return ("assistant", [used]), ("user", [told])


def test_a_claude_code_transcript(read):
    traces = read(
        claude_code(
            ("user", "Caveat: local commands follow.", {"isMeta": True}),
            ("user", "<system-reminder>Recalled: use tabs.</system-reminder>Run the tests"),
            *tool("m", {"query": "tests"}, "Recalled: we test on Fridays."),
            *tool("a", {"command": "grep -r tests"}, "", failed=True),
            *tool("b", {"command": "pytest"}, "pytest: command not found", failed=True),
            *tool("c", {"command": "pytest"}, "pytest: command not found", failed=True),
            *tool("d", {"command": "uv run pytest"}, "3 passed"),
            *tool("e", {"command": "make deploy"}, "No rule", failed=True),
            (
                "assistant",
                [{"type": "thinking", "thinking": "…"}, {"type": "text", "text": "Done."}],
            ),
            ("user", "No, that's wrong.", {"isSidechain": True}),
            ("user", "Add lodash"),
            *tool("f", {"command": "npm i lodash"}, "added"),
            ("user", [{"type": "text", "text": "[Request interrupted by user]"}]),
            ("user", "We use pnpm here"),
        )
    )

    assert outline(traces) == [
        ("Run the tests", "pytest", False, "uv run pytest"),
        ("Run the tests", "Done.", None, None),
        ("Add lodash", "npm i lodash", False, "We use pnpm here"),
    ]
    assert (traces[0].id, traces[0].agent, traces[0].folder) == ("u1.1", "claude-code", "/app")
    assert "Recalled" not in repr(traces)


def test_cursors_transcripts_and_its_command_lines_stream(read):
    def said(text):
        return {"content": [{"type": "text", "text": text}]}

    def shell(command, result):
        call = {"shellToolCall": {"args": {"command": command}, "result": result}}
        return {"type": "tool_call", "subtype": "completed", "tool_call": call, "session_id": "s"}

    editor = [
        {"role": "user", "message": said("<rules>x</rules><user_query>\nSort it\n</user_query>")},
        {"role": "assistant", "message": said("Sorted by name.")},
        {"role": "user", "message": said("<user_query>I meant by date</user_query>")},
    ]
    stream = [
        {"type": "system", "subtype": "init", "cwd": "/app", "session_id": "s"},
        {"type": "user", "message": {"role": "user", **said("Build")}, "session_id": "s"},
        shell("npm run build", {"failure": {"exitCode": 1, "stderr": "Use pnpm"}}),
        shell("pnpm run build", {"success": {"exitCode": 0}}),
    ]

    assert outline(read(editor)) == [("Sort it", "Sorted by name.", False, "I meant by date")]
    fixed = read(stream)[0]
    assert (fixed.error, fixed.correction, fixed.agent) == ("Use pnpm", "pnpm run build", "cursor")


@pytest.mark.parametrize(
    "words",
    [
        "no use tabs",
        "That’s not right",
        "Don't mock the database.",
        "It still fails",
        "Use uv, not pip",
    ],
)
def test_corrections(words):
    assert is_correction(words, "Done.", stopped=False)


@pytest.mark.parametrize(
    "words",
    [
        "No thanks",
        "Now add tests",
        "Note the date",
        "Don't forget the docs",
        "What is wrong with x?",
    ],
)
def test_requests_that_are_no_corrections(words):
    assert not is_correction(words, "Done.", stopped=False)


KEYS = """task passed id time error messages role content type message request response choices
tool_calls function input command resourceSpans scopeSpans spans attributes key value status"""
VALUES = st.recursive(
    st.sampled_from([None, True, 0, 2, "", "user", "assistant", "tool", "text", "tool_use", "[1]"]),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(KEYS.split()), inner)
    ),
    max_leaves=20,
)


@settings(max_examples=150)
@given(st.lists(VALUES, min_size=2, max_size=4))
def test_any_json_gives_traces_or_problems(tmp_path_factory, lines):
    path = jsonl(tmp_path_factory.getbasetemp() / "any.jsonl", lines)

    assert all(trace.task.strip() for trace in read_traces(path, []))
