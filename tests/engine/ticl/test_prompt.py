from hypothesis import given
from hypothesis import strategies as st

from engine.llm.question import message_tokens
from engine.ticl.prompt import Example, Mistake, Prompt


def prompt_of(shapes):
    return Prompt(kind="write").having(
        *(
            Example(task=f"Task {n}", text=f"text{n} " + "word " * length).having(
                *(Mistake(attempt=f"try{n}.{m}", explanation="too long") for m in range(mistakes))
            )
            for n, (length, mistakes) in enumerate(shapes)
        )
    )


@given(
    st.lists(st.tuples(st.integers(0, 600), st.integers(0, 4)), min_size=1, max_size=8),
    st.integers(200, 3000),
)
def test_a_trimmed_prompt_fits_and_keeps_the_task_and_the_best_example(shapes, room):
    messages = prompt_of(shapes).messages("The task", room)
    assert message_tokens(messages) <= room
    assert messages[-1] == {"role": "user", "content": "<task>The task</task>"}
    assert messages[-2]["content"].startswith("text0")
    roles = [message["role"] for message in messages]
    assert roles == ["system", *["user", "assistant"] * (len(roles) // 2 - 1), "user"]


def test_old_mistakes_go_first_then_examples_then_the_newest_mistakes():
    prompt, room, shapes = prompt_of([(5, 2)] * 4), 10_000, []
    for _ in range(11):
        messages = prompt.messages("The task", room)
        asked = [message["content"] for message in messages[1:-1:2]]
        shapes.append("".join(str(text.count("<failed_attempt>")) for text in reversed(asked)))
        if shapes[-1] == "111":
            assert "try0.1" in asked[-1]
        room = message_tokens(messages) - 1
    assert " ".join(shapes) == "2222 2221 2211 2111 1111 111 110 100 000 00 0"
