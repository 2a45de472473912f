import pytest

from tests.gui.driving import add_variable, click, pick, press, settle
from workbench.engine.progress import silent
from workbench.gui.lessons.panel import scenes_of
from workbench.gui.lessons.titles import LESSONS
from workbench.gui.window import open_windows

# Worked by hand, or printed in the papers.
EXPECTED = {
    "ignorance": ["gives 0.500", "[0.600, 1.000]", "[0.540, 1.000]", "[0.880, 1.000]"],
    "conflict": ["0.8 × 0.7 = 0.560", "0.720 of the mass", "is 0.9999", "[0.011, 0.036]"],
    "labelling": ["5 papers alone and had a hand in 75", "15 papers get", "92.4 papers survive"],
    "propagation": ["sound is [0.554, 0.723]", "Message 8: outward"],
    "learning": ["The true network has 6 arcs", "over all variables: agrees"],
    "applications": ["A ends at [0.000, 0.920]", "B at [0.070, 0.320]", "there are 2 faults"],
}


@pytest.mark.parametrize("number", range(len(LESSONS)))
def test_each_step_sets_up_the_window_and_states_the_right_numbers(window, number):
    pick(window, "Lessons", LESSONS[number].name)
    lesson, read = window.lesson, ""
    for at, scene in enumerate(lesson.scenes):
        if at:
            click(lesson, "Next")
            settle()
        assert (window.current, window.document.state) == (scene.workspace, scene.state)
        assert not window.document.is_modified
        read += f"{lesson.title.text()} {lesson.text.text()} ".replace("\N{NO-BREAK SPACE}", " ")
    assert [each for each in EXPECTED[LESSONS[number].module] if each not in read] == []


def test_the_two_messages_on_a_link_give_the_cards_answer():
    last = scenes_of(3, silent)[-1].text
    assert last.split("gives blocked ")[1][:14] == last.split("The card shows ")[1][:14]


def test_a_lesson_leaves_the_users_window_alone(window):
    add_variable(window, "Mine")
    pick(window, "Lessons", LESSONS[0].name)
    assert list(window.document.variables) == ["Mine"]
    assert open_windows[-1].lesson.title.text() == "Knowing nothing"


def test_what_the_learner_tried_comes_back_with_undo(window):
    pick(window, "Lessons", LESSONS[0].name)
    add_variable(window, "Mine")
    press(window, "Alt+Right")
    assert "Mine" not in window.document.variables
    press(window, "Ctrl+Z")
    assert "Mine" in window.document.variables
    assert window.document.is_modified


def test_a_new_document_ends_the_lesson(window):
    pick(window, "Lessons", LESSONS[1].name)
    press(window, "Ctrl+N")
    assert window.lesson is None
