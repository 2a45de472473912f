"""Smets's four applications, on the examples that the Evidence Lab opens with."""

from collections.abc import Iterator

from workbench.engine.applications.case_base import classified
from workbench.engine.applications.clustering import cluster_sources
from workbench.engine.applications.overlapping import fuse_overlapping
from workbench.engine.formatting import listed
from workbench.engine.progress import Progress
from workbench.files.bundled import bundled
from workbench.files.lab.cases import read_learning, read_queries
from workbench.files.lab.documents import read_search
from workbench.files.lab.sources import read_sources
from workbench.files.lab.tables import Reader
from workbench.gui.document import State
from workbench.gui.lessons.scene import Scene, interval, share

EXAMPLES = bundled("sample_models") / "lab"


def scenes(progress: Progress) -> Iterator[Scene]:
    """Yield the lesson's steps."""
    return (step(progress) for step in (_classifier, _retrieval, _overlap, _sources))


def _classifier(progress: Progress) -> Scene:
    learning = read_learning(EXAMPLES / "learning_cases.csv", Reader())
    asked = read_queries(EXAMPLES / "test_cases.csv", learning, Reader())
    papers, calibrated = (
        classified(learning.cases, asked, formula=name, progress=progress)[1].hit_rate(asked.labels)
        for name in ("paper", "calibrated")
    )
    return Scene(
        "Classes that are only partly known",
        f"Each of these {len(learning.cases.labels)} learning cases is known only to be of one of "
        "two classes, so an ordinary classifier has nothing to learn from.\n\n"
        "Here each case is a witness for its set of classes, trusted less the farther away it "
        "lies. Dempster's rule intersects “A or B” with “A or C” and finds A. Of "
        f"{len(asked.labels)} new cases, {papers:.1%} come out right by the paper's formula. The "
        f"calibrated one, shown here, also uses each class's centre, and gets {calibrated:.1%}. "
        "Far from all the cases, the answer is ignorance.",
        State(),
        "lab",
        "classifier",
        exercise="Choose the paper's formula, tick “Set a” and raise it: cases reach less far.",
    )


def _retrieval(progress: Progress) -> Scene:
    search = read_search(EXAMPLES / "ranks.csv", EXAMPLES / "links.csv", None, Reader())
    ranking = search.reranked(progress=progress).ranking
    helped = ranking[ranking.most_helped]
    return Scene(
        "Links as arguments",
        f"A search engine has ranked {len(ranking)} documents. A link from a relevant document "
        f"makes its target relevant too, with probability {ranking.reliability:g}.\n\n"
        "A document's support is the belief that some chain of such arguments reaches it. "
        f"{helped.name} gains most, from {share(helped.prior)} to {share(helped.support)}. "
        "A cycle of links counts once, so no document can vouch for itself.",
        State(),
        "lab",
        "retrieval",
        exercise="Select a document in the ranking to see its arguments.",
    )


def _overlap(progress: Progress) -> Scene:
    sensors = read_sources([EXAMPLES / "sensors.csv"], Reader()).sources(own_frames=True)
    first, second = sensors.values()
    fused = fuse_overlapping([first, second], progress=progress)
    return Scene(
        "Sensors that know different things",
        f"One sensor can tell {listed(first.frame)} apart, the other {listed(second.frame)}. "
        "Neither can speak against a thing that it has never met.\n\n"
        "So they are combined only where their frames overlap, and each then adds back its own "
        f"states. A ends at {interval(fused, 'A')}, B at {interval(fused, 'B')} and C at "
        f"{interval(fused, 'C')}.",
        State(),
        "lab",
        "overlap",
        exercise="Change a sensor's masses in the table.",
    )


def _sources(progress: Progress) -> Scene:
    sources = read_sources([EXAMPLES / "components.csv"], Reader()).sources()
    found, names = cluster_sources(sources.values(), progress=progress), list(sources)
    groups = "; ".join(listed([names[at] for at in group]) for group in found.groups)
    return Scene(
        "Conflict as information",
        f"{len(names)} sensors report a faulty component. If they all speak of one fault, their "
        f"conflict is {share(found.curve[0].conflict_sum)}.\n\n"
        f"Split into {len(found.groups)} groups ({groups}), it is {share(found.conflict_sum)}. "
        "Rather than throw the conflict away, conclude that there are "
        f"{len(found.groups)} faults.",
        State(),
        "lab",
        "sources",
        exercise="Add a source that points at a third component.",
    )
