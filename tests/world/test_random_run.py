from random_run import RandomRun


def test_a_short_random_run_keeps_every_cell(scene, tmp_path):
    run = RandomRun(1, tmp_path)
    run.run(200)
    assert len(run.finished) >= 12 and {"undo", "redo", "duplicate", "delete"} <= set(
        map(str, run.log)
    )
