"""Answers that are kept until the store changes."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from concurrent.futures import Future, wait
from typing import Any, TypeVar

T = TypeVar("T")


class NotReadyError(Exception):
    """The answer is being worked out, and will be there when it is asked for again."""


def _settle(answer: Future[T], work: Callable[[], T]) -> None:
    try:
        answer.set_result(work())
    except Exception as error:
        answer.set_exception(error)


class AnswerCache:
    """Threads that ask the same question share one piece of work. A failure is told once, and not kept."""

    def __init__(self, most: int) -> None:
        self._most = most
        self._lock = threading.Lock()
        self._generation: str | None = None
        self._answers: OrderedDict[Hashable, Future[Any]] = OrderedDict()

    def _slot(self, generation: str | None, question: Hashable) -> tuple[Future[Any], bool]:
        with self._lock:
            if generation != self._generation:
                self._generation, self._answers = generation, OrderedDict()
            is_new = question not in self._answers
            answer = self._answers.setdefault(question, Future())
            self._answers.move_to_end(question)
            if len(self._answers) > self._most:
                self._answers.popitem(last=False)
            return answer, is_new

    def answer(
        self, generation: str | None, question: Hashable, work: Callable[[], T], patience: float | None = None
    ) -> T:
        """With `patience`, the work goes on in the background after that many seconds."""
        answer: Future[T]
        answer, is_new = self._slot(generation, question)
        if is_new and patience is None:
            _settle(answer, work)
        elif is_new:
            threading.Thread(target=_settle, args=(answer, work), daemon=True).start()
        if not wait([answer], patience).done:
            raise NotReadyError
        if answer.exception():
            with self._lock:
                self._answers.pop(question, None)
        return answer.result()

    def known(self, generation: str | None, question: Hashable) -> Any:
        """The answer if it is there, else None. Starts no work."""
        with self._lock:
            answer = self._answers.get(question) if generation == self._generation else None
        return answer.result() if answer and answer.done() and not answer.exception() else None
