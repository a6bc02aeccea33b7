"""Pausing a call at its steps."""

import pytest
from stonewright.geometry.core.jobs import Job, as_steps, at_once, take_steps
from stonewright.geometry.core.steps import between, finish, map_steps


def squares(log, count=3):
    return take_steps(map_steps(lambda n: log.append(n) or n * n, range(count)), lambda _: None)


def turns(job):
    """How often a job pauses, if it does so at every step."""
    return next(count for count in range(99) if job.advance(0))


def test_steps_give_their_shares_within_a_part():
    shares = []
    assert finish(between(0.5, 1, map_steps(str, [1, 2])), shares.append) == ["1", "2"]
    assert shares == [0.75, 1]


def test_a_paused_job_takes_each_step_once():
    log = []
    job = Job(lambda: sum(squares(log)))
    assert turns(job) == 3 and job.result == 5 and log == [0, 1, 2]


def test_only_the_first_steps_of_a_call_pause():
    assert turns(Job(lambda: (squares([], 2), squares([], 3)))) == 2
    assert turns(Job(at_once()(lambda: squares([])))) == 0


def test_a_call_that_goes_another_way_does_not_get_the_result_of_other_steps():
    def mend():
        yield 0
        log.append("mended")

    def call():
        if not log:
            take_steps(mend(), lambda _: None)
        return squares(log)

    log = []
    assert turns(job := Job(call)) == 4 and job.result == [0, 1, 4]


def test_steps_pause_within_each_of_their_calls():
    def both():
        first = yield from as_steps(lambda: squares(log, 2))
        return first, (yield from as_steps(lambda: squares(log, 3)))

    log = []
    job = Job(lambda: take_steps(both(), lambda _: None))
    assert turns(job) == 5 and job.result == ([0, 1], [0, 1, 4]) == finish(both())
    assert log == [0, 1, 0, 1, 2] * 2


def test_an_error_in_paused_steps_reaches_the_call():
    def call():
        try:
            return take_steps(map_steps(lambda n: 1 / n, [1, 0]), lambda _: None)
        except ZeroDivisionError:
            return "handled"

    assert turns(job := Job(call)) == 1 and job.result == "handled"


@pytest.mark.parametrize("depth", [0, 2])
def test_stopped_steps_clean_up(depth):
    def work():
        try:
            yield from map_steps(str, range(5))
        finally:
            log.append("clean")

    log, steps = [], work()
    for _ in range(depth):
        steps = between(0, 1, steps)
    job = Job(lambda: take_steps(steps, lambda _: None))
    assert not job.advance(0) and not log
    job.close()
    assert log == ["clean"]
