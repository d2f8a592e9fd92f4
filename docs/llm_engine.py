"""An engine that asks a language model, on any server with OpenAI's chat API.

    pip install openai
    chomp eval 'exec:python3 llm_engine.py --model NAME' --board 4x5 --samples 50 --budget 50 \
        --illegal wrong --timeout 600 --answers transcripts.jsonl

Only an answer that is marked by `BITE:` or `\\boxed{}`, outside any thinking, is read. The mark must
end the reply, or else agree with all the others, and any other reply counts as declined. Each
prompt, reply, reasoning and count of tokens is saved by `--answers`.

The client reads OPENAI_BASE_URL and OPENAI_API_KEY. It retries as the API asks: after a lost
connection, and at statuses 408, 409, 429 and from 500 up, waiting as long as `Retry-After` says.
Any other failure, a spent quota or a reply that was cut short stops the engine, and is not scored.
"""

import argparse
import json
import os
import re
import sys
import threading
from collections.abc import Iterator
from multiprocessing.pool import ThreadPool
from typing import Any, NamedTuple

import openai

CHOMP = """\
We are playing Chomp. A bite at (row, column) eats that cell, and every cell that is in that row \
or a lower one and also in that column or one further right. Rows and columns count from 1. \
The cell (1, 1), marked X, is poison: whoever eats it loses. It is your turn, and the cells \
that are left are marked #.

{picture}

The rows have these lengths: {position}. Find a bite that wins against any defence. \
End your answer with a line of the form: BITE: row, column"""

RELATIVE = """\
{rules}

It is your turn, and the position is {position}. Find a move that wins against any defence. \
End your answer with a line of the form: MOVE: the move in JSON"""

THOUGHT_BEGINS = r"<(?:\w+:)?(?:think|thought|reason)\w*>|\[THINK\]|◁think▷|<\|channel\|>analysis"
THOUGHT_ENDS = (
    r"</(?:\w+:)?(?:think|thought|reason)\w*>|\[/THINK\]|◁/think▷|<\|channel\|>final<\|message\|>"
)
# LaTeX's fonts, spaces and delimiters, tags around an answer, and Unicode's spaces.
FONT = r"\\(?:text|math)\w*\s*\{([^{}]*)\}"
SPACING = r"\\(?:left|right|q?quad|[ ,;!()\[\]])|\$|</?answer>|[^\S\n]|[\u200b\u2060]"
COLON = r"[*_ ]*[:：][*_`\s]*"
BOX = r"\\boxed\s*\{((?:[^{}]|\{[^{}]*\})*)\}"
PAIR = r"[(\[{ *]*(?:row[ =:]*)?(\d{1,7})[ *]*[,，][ *]*(?:col(?:umn)?[ =:]*)?(\d{1,7})[^\w?]*"


class Failure(Exception):
    """No mistake of the model's, and so no answer."""


class Mark(NamedTuple):
    answer: str
    is_plain: bool  # It begins a line or is a box, and is not just part of a sentence.
    is_final: bool


def prompt_for(position: list[Any], rules: str | None) -> str:
    if rules:
        return RELATIVE.format(rules=rules, position=json.dumps(position))
    picture = "X" + "\n".join(" ".join("#" * length) for length in position)[1:]
    return CHOMP.format(picture=picture, position=position)


def marks_in(text: str, word: str) -> list[Mark]:
    """Each mark of an answer outside the thinking, in order."""
    text = re.split(THOUGHT_BEGINS, re.split(THOUGHT_ENDS, text)[-1])[0]
    text = re.sub(SPACING, " ", re.sub(FONT, r"\1", text))
    plain = rf"^[^\w\n]*(?i:(?:final )?{word}){COLON}"
    in_prose = rf"\b{word}{COLON}|(?i:final answer)(?: is)?(?=\W*\d+ *, *\d)[*_ :]*"
    marks = []
    for found in re.finditer(rf"(?m)(?:{plain}|(?P<prose>{in_prose}))(?P<rest>.*)|{BOX}", text):
        answer = re.sub(BOX, r"\1", found[0] if found["rest"] is None else found["rest"])
        answer = re.sub(rf"(?i)^\W*{word}{COLON}", "", answer).strip(" \n*`.")
        # A list of candidates may end a text too.
        is_listed = re.match(r" *[-*•] ", found[0]) and word not in found[0]
        is_final = not is_listed and not re.search(r"\w", text[found.end() :])
        marks.append(Mark(answer, found["prose"] is None, is_final))
    return marks


def bite_in(answer: str) -> list[int] | None:
    pair = re.fullmatch(PAIR, answer, re.IGNORECASE)
    return [int(number) for number in pair.groups()] if pair else None


def move_in(answer: str) -> Any:
    try:
        return json.loads(answer)
    except ValueError:
        return answer


def final_answer(text: str, rules: str | None) -> Any:
    """The last marked answer, or None. If the text goes on after it, all the marks must agree."""
    marks = marks_in(text, "MOVE" if rules else "BITE")
    moves = [(move_in if rules else bite_in)(mark.answer) for mark in marks]
    agree = all(move in (moves[-1], None) for move in moves)
    is_clear = marks and (marks[-1].is_final or agree and any(mark.is_plain for mark in marks))
    return moves[-1] if is_clear else None


def ask(client: openai.OpenAI, options: argparse.Namespace, position: list[Any]) -> dict[str, Any]:
    prompt = prompt_for(position, options.rules)
    # Servers add to the API's types, so their JSON is read as it is.
    reply = client.chat.completions.with_raw_response.create(
        model=options.model,
        messages=[{"role": "user", "content": prompt}],
        temperature=openai.omit if options.temperature is None else options.temperature,
    ).http_response.json()
    choice = (reply.get("choices") or [{}])[0]
    if error := reply.get("error") or choice.get("error"):
        raise Failure(f"the server failed: {error}")
    if (ending := choice.get("finish_reason")) != "stop":
        advice = "; give the model a longer context" if ending == "length" else ""
        raise Failure(f"the reply about {position} ended in {ending!r}, and not 'stop'{advice}")
    message = choice["message"]
    text = message.get("content") or ""
    reasoning = message.get("reasoning") or message.get("reasoning_content")
    if isinstance(text, list):
        reasoning = reasoning or [chunk for chunk in text if chunk["type"] != "text"]
        text = "".join(chunk["text"] for chunk in text if chunk["type"] == "text")
    return {
        "position": position,
        "bite": final_answer(text, options.rules),
        "model": reply.get("model"),
        "prompt": prompt,
        "text": text,
        "reasoning": reasoning or None,
        "finish_reason": ending,
        "usage": reply.get("usage"),
    }


def forbid_retry_without_quota(response: Any) -> None:
    """A spent quota has the status of a rate limit, but waiting does not help."""
    if response.status_code == 429 and b"insufficient_quota" in response.read():
        response.headers["x-should-retry"] = "false"


def questions(most: int, slots: threading.Semaphore) -> Iterator[list[Any]]:
    for count, line in enumerate(sys.stdin):
        if count >= most:
            raise Failure(
                f"it has made the {most} requests of --max-requests; "
                "with --answers, the same command goes on from here, "
                "and so does one with a higher limit and --keep-answers"
            )
        slots.acquire()
        yield json.loads(line)["position"]


def main() -> None:
    parser = argparse.ArgumentParser(description="Lets a language model play.")
    parser.add_argument("--model", required=True)
    parser.add_argument("--temperature", type=float, help="by default, the server's")
    parser.add_argument("--retries", type=int, default=6)
    parser.add_argument("--rules", help="for a relative: its rules, and how moves are written")
    parser.add_argument(
        "--max-requests", type=int, default=300, help="stop after so many, less retries (300)"
    )
    parser.add_argument("--parallel", type=int, default=4, help="requests to send at once (4)")
    options = parser.parse_args()
    if options.parallel < 1:
        parser.error("--parallel must be at least 1")
    client = openai.OpenAI(
        # A local server wants no key, but the client does.
        api_key=os.environ.get("OPENAI_API_KEY") or "none",
        max_retries=options.retries,
        http_client=openai.DefaultHttpxClient(
            event_hooks={"response": [forbid_retry_without_quota]}
        ),
    )
    # A slot is held until its answer is written, so a failure wastes few that were paid for.
    slots, pool = threading.Semaphore(options.parallel), ThreadPool(options.parallel)
    asked = questions(options.max_requests, slots)
    try:
        for answer in pool.imap(lambda position: ask(client, options, position), asked):
            # Half of a surrogate pair would spoil the line.
            line = json.dumps(answer, ensure_ascii=False) + "\n"
            sys.stdout.buffer.write(line.encode(errors="replace"))
            sys.stdout.buffer.flush()
            slots.release()
    except Exception as error:  # noqa: BLE001
        print(f"llm_engine.py: {type(error).__name__}: {error}", file=sys.stderr, flush=True)
        # An ordinary exit would wait for the threads.
        os._exit(1)


if __name__ == "__main__":
    main()
