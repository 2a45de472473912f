from tests.gui.random_actions import RandomUser


def test_random_actions_give_no_error_stale_result_or_leak(tmp_path):
    user = RandomUser(seed=1, folder=tmp_path)
    user.run(150)
    assert not user.faults, "\n".join(user.faults)
    assert user.done["results checked"]
    assert not user.stale
    assert not user.documents_kept()
