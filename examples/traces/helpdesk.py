"""A tiny agent to test: it converts lengths, and knows nothing else."""

import re

METRES = {"millimetres": 0.001, "mm": 0.001, "centimetres": 0.01, "cm": 0.01, "metres": 1}
METRES["kilometres"] = 1000


def answer(task: str) -> str:
    given = re.search(r"([\d.]+) (\w+)", task)
    if not given or given[2] not in METRES:
        return "I do not know."
    wanted = next(word for word in re.findall(r"\w+", task.replace(given[0], "")) if word in METRES)
    return f"{float(given[1]) * METRES[given[2]] / METRES[wanted]:g} {wanted}"


if __name__ == "__main__":
    print(answer(input()))
