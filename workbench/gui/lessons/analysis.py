"""Diagnosing a pump, and finding what matters in a fault tree."""

from collections.abc import Iterator

from workbench.engine.analysis.ignorance import ignorance_sources
from workbench.engine.analysis.importance import importance
from workbench.engine.analysis.observations import next_observations
from workbench.engine.analysis.sensitivity import sensitivity
from workbench.engine.inference.queries import infer
from workbench.engine.network.findings import Finding
from workbench.engine.progress import Progress
from workbench.gui.document import State
from workbench.gui.lessons.scene import Scene, example, interval, share

ALARM, GRINDING = Finding("Alarm", ("on",)), Finding("Noise", ("grinding",))
WORN, TOP = "Bearing=worn", "Cooling=failed"


def scenes(progress: Progress) -> Iterator[Scene]:
    """Yield the lesson's steps."""
    yield from _pump(progress)
    yield from _fault_tree(progress)


def _pump(progress: Progress) -> Iterator[Scene]:
    pump = example("diagnosis")
    tests = next_observations(pump, "Bearing", [ALARM], progress=progress)
    yield Scene(
        "What to check next",
        "The pump's alarm is on. Is the bearing worn, or the intake blocked? A worn bearing is "
        f"{interval(tests.marginal, 'worn')}: much like a coin toss, with {tests.entropy:.2f} bits "
        "still to learn.\n\nEach thing that you could look at is ranked by how much of that it "
        f"should give. {tests[0].variable} leads with {tests[0].information:.2f} bits, and "
        f"{tests[-1].variable} has only {tests[-1].information:.2f}.",
        State(pump, (ALARM,)),
        "analysis",
        f"diagnose:{WORN}",
        exercise=f"Click an outcome of {tests[0].variable}, and follow the next suggestion.",
    )

    observed = ALARM, GRINDING
    after = infer(pump, observed, progress=progress)
    yield Scene(
        "One cause explains the other away",
        f"The pump grinds. A worn bearing rises to {interval(after['Bearing'], 'worn')}. That "
        "explains the alarm, so a blocked intake falls back to "
        f"{interval(after['Intake'], 'blocked')}.\n\nThe best explanations are whole stories: a "
        "state for everything that you have not seen, ranked by plausibility.",
        State(pump, observed),
        "analysis",
        f"diagnose:{WORN}",
        exercise="Click Intake=blocked to make it the target. Which test is best now?",
    )

    widest = sensitivity(pump, WORN, [ALARM], progress=progress).tornado()[0]
    yield Scene(
        "Which numbers matter",
        "Back at the alarm alone, suppose that each mass in the model were a tenth off. The bars "
        f"show how far the target would move.\n\nThe mass of {widest.number.title} matters most: "
        f"it takes Bel from {share(widest.bel[0])} to {share(widest.bel[1])}. Check the numbers "
        "at the top with care. Those at the bottom may stay rough guesses.",
        State(pump, (ALARM,)),
        "analysis",
        f"sensitivity:{WORN}",
        exercise="Click a bar for its whole curve, and change its cell in the editor.",
    )


def _fault_tree(progress: Progress) -> Iterator[Scene]:
    tree = example("fault_tree")
    first = next(iter(importance(tree, TOP, progress=progress).values()))
    yield Scene(
        "Which part matters",
        "This is a fault tree, whose top event is a loss of cooling. Which part should be made "
        f"better?\n\nIf {first.name} never failed, the top event's Pl would fall by "
        f"{first.fussell_vesely[1]:.0%}. That is Fussell and Vesely's measure. Birnbaum's is how "
        "far the top event differs between the part failed and the part working.",
        State(tree),
        "analysis",
        f"importance:{TOP}",
        exercise=f"Add the finding {first.name}=working. Which part leads then?",
    )

    sources = ignorance_sources(tree, TOP, progress=progress)
    yield Scene(
        "Which ignorance matters",
        "Each part's chance of failing is known only as an interval, so the top event has one too, "
        f"of width {share(sources.pl - sources.bel)}. Which part should be measured better?\n\n"
        f"Pinning down {sources[0].name} would take {share(sources[0].narrowing)} off that width. "
        "A part can matter much and yet be known well, so this is a question of its own.",
        State(tree),
        "analysis",
        f"ignorance:{TOP}",
        exercise=f"Click {sources[0].name}, and narrow its interval in the editor.",
    )
