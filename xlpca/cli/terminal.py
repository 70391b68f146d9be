"""Talking to a terminal: results on standard output, problems and progress on standard error."""

import errno
import io
import os
import re
import shlex
import shutil
import sys
import textwrap
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

from xlpca import progress
from xlpca.cli.arguments import ON_WINDOWS
from xlpca.errors import Answer, Questions
from xlpca.options import DECLARED, FLAG
from xlpca.options.spelling import command_words, flag, for_any_shell

_QUIET_SECONDS = 1.0
_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_QUOTED_OR_OPTION = re.compile(
    rf'"[^"]*"|\b({"|".join([*DECLARED, "force", "model"])})=(yes\b(?!\|))?|\b[Tt]he option (\w+)'
)


def prepare() -> None:
    """A Windows pipe may not be able to encode a heading. That must not end the run."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")


def with_flags(message: str) -> str:
    """Messages spell an option as a formula does, name=value. Here it becomes the flag."""

    def spelled(match: re.Match[str]) -> str:
        if match[3] in DECLARED:
            return flag(match[3])
        if (name := match[1]) is None:
            return match[0]
        if name == "force" or (name in DECLARED and DECLARED[name].metadata["kind"] is FLAG):
            return flag(name)
        return f"{flag(name)} {match[2] or ''}"

    return _QUOTED_OR_OPTION.sub(spelled, message)


def _inert(text: str) -> str:
    """Users' text must not be able to move the cursor or retitle the window."""
    return _CONTROLS.sub(lambda match: " " if match[0].isspace() else "\ufffd", text)


@contextmanager
def _while_it_is_read() -> Iterator[None]:
    """A reader such as `head` may stop listening, which is no fault. The work goes on."""
    try:
        yield
        sys.stdout.flush()
    except OSError as error:
        if error.errno not in (errno.EPIPE, errno.EINVAL):  # Windows gives the second for a closed pipe.
            raise
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def say(lines: Iterable[str]) -> None:
    width = min(shutil.get_terminal_size().columns - 1, 100)
    wrapper = textwrap.TextWrapper(width, subsequent_indent="  ", break_long_words=False, break_on_hyphens=False)
    with _while_it_is_read():
        for line in map(_inert, lines):
            is_prose = not line.startswith(" ")
            print(wrapper.fill(line) if is_prose and sys.stdout.isatty() else line)


def say_json(result: object) -> None:
    import orjson

    # orjson writes NaN as null, and hands `default` any array that is not laid out row by row.
    options = orjson.OPT_SERIALIZE_NUMPY | orjson.OPT_APPEND_NEWLINE
    text = orjson.dumps(result, default=lambda array: array.copy(order="C"), option=options)
    with _while_it_is_read():
        sys.stdout.flush()
        sys.stdout.buffer.write(text)


def problem_lines(problem: object) -> list[str]:
    if not isinstance(problem, Questions):
        return [with_flags(str(problem))]
    count = len(problem.questions)
    if count == 1:
        lines = ["One question first. Run the command again with one of its answers added."]
    else:
        lines = [f"{count} questions first. Run the command again with one answer to each added."]
    for question in problem.questions:
        lines += ["", with_flags(question.what)]
        lines += [f"  {answer.meaning}: {_to_paste(answer)}" for answer in question.answers]
    return lines


def _to_paste(answer: Answer) -> str:
    def for_this_shell(word: str) -> str:
        return '"' + word.replace('"', '""') + '"' if ON_WINDOWS else shlex.quote(word)

    return " ".join(for_any_shell(word) or for_this_shell(word) for word in command_words(answer.options))


def complain(problem: object, source: Path | None = None) -> None:
    first, *rest = problem_lines(problem)
    for line in (f"{source or 'xlpca'}: {first}", *rest):
        print(_inert(line), file=sys.stderr)


def showing_progress(subject: str) -> AbstractContextManager[None]:
    """Shows the current stage once a run has taken a while: in place on a terminal, and a line a stage in a log."""
    in_place = sys.stderr.isatty()

    def show(stages: Iterator[str], _stop: object) -> None:
        shown = ""
        for stage in stages:
            line = _inert(f"{subject}: {stage if in_place else stage.partition(',')[0]}...")
            if line != shown:
                sys.stderr.write(f"\r{line:{len(shown)}}" if in_place else f"{line}\n")
                sys.stderr.flush()
            shown = line
        if in_place:
            sys.stderr.write(f"\r{'':{len(shown)}}\r")

    return progress.watched_by(show, _QUIET_SECONDS if in_place else 2 * _QUIET_SECONDS)
