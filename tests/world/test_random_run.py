from random_artist import ACTIONS
from random_run import ARTIST_STEPS, STEPS, RandomRun


def test_a_short_random_run_keeps_every_cell_and_all_that_is_the_users(scene, tmp_path):
    run = RandomRun(1, tmp_path)
    run.run(200)
    assert len(run.finished) >= 12 and set(STEPS) <= set(map(str, run.log))


def test_the_artists_tools_lose_no_cell_and_no_choice_and_show_all_that_they_change(
    scene, tmp_path
):
    run = RandomRun(1, tmp_path, ARTIST_STEPS)
    run.run(120)
    assert len(run.finished) > 0.6 * len(ACTIONS)
