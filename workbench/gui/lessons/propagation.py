"""Propagation, message by message on the join tree."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from workbench.engine.beliefs.combination import combine
from workbench.engine.formatting import counted
from workbench.engine.inference.queries import infer
from workbench.engine.inference.trace import Message, trace
from workbench.engine.network.findings import Finding
from workbench.engine.network.variable import Scope
from workbench.engine.progress import Progress
from workbench.gui.document import State
from workbench.gui.lessons.scene import Scene, example, interval, mass_table
from workbench.gui.lessons.tree_view import TreePicture, TreeView

ALARM = Finding("Alarm", ("on",))
WATCHED, STATE = "Flow", "low"


def scenes(progress: Progress) -> Iterator[Scene]:
    """Yield the lesson's steps."""
    model = example("diagnosis")
    state, traced = State(model, (ALARM,)), trace(model, [ALARM], progress)
    names, messages = tuple(map(_listed, traced.cliques)), traced.messages
    links = tuple((each.sender, each.receiver) for each in messages)
    tree = TreePicture(names, links, tuple(_listed(each.scope) for each in messages))
    yield Scene(
        "Never build the whole",
        f"The alarm is on. To update all {len(model.variables)} variables, nothing needs their "
        f"joint belief function. They are grouped into {len(names)} overlapping cliques, which "
        "form a tree, and each table or finding goes to one clique that holds its variables.\n\n"
        f"Then {len(messages)} messages, one each way on each link, are enough. A clique "
        "sends to a neighbour once it has heard from all its others.",
        state,
        picture=partial(TreeView, tree),
    )

    for sent, message in enumerate(messages, 1):
        received = [
            m for m in messages if m.receiver == message.sender and m.sender != message.receiver
        ]
        yield Scene(
            f"Message {sent} of {len(messages)}",
            _account(message, names, len(received)),
            state,
            highlight=tuple(each.name for each in traced.cliques[message.sender]),
            table=mass_table({"Mass": message.masses}),
            picture=partial(TreeView, replace(tree, sent=sent, marked=(sent - 1,))),
        )

    crossing = [at for at, each in enumerate(messages) if _listed(each.scope) == WATCHED]
    there, back = (messages[at].masses for at in crossing)
    both, answer = combine([there, back]), infer(model, [ALARM], progress=progress)[WATCHED]
    yield Scene(
        "Reading off an answer",
        f"Two messages about {WATCHED} have crossed: one from its causes, and one from the alarm. "
        f"Dempster's rule on the two gives {STATE} {interval(both, STATE)}. The card shows "
        f"{interval(answer, STATE)}.\n\n"
        "Any other variable is read off a clique that holds it, with no further message.",
        state,
        highlight=(WATCHED,),
        table=mass_table({"Causes": there, "Alarm": back, "Both": both}),
        exercise="Click “high” on Suction, and see the news reach Oil.",
    )


def _account(message: Message, names: tuple[str, ...], received: int) -> str:
    pooled = f" with {counted(received, 'message')} from its other links" if received else ""
    masses, shared = message.masses, _listed(message.scope)
    if masses.focal_sets().keys() == {frozenset(masses.frame)}:
        news = "All its mass is unknown: an effect that nobody has seen says nothing of its cause."
    else:
        state = max(masses.frame, key=masses.bel)
        news = f"On this evidence alone, {state} is {interval(masses, state)}."
    return (
        f"The clique ({names[message.sender]}) combines what it holds{pooled}. It forgets all but "
        f"{shared}, which it shares with ({names[message.receiver]}), and sends that.\n\n{news}"
    )


def _listed(scope: Scope) -> str:
    return ", ".join(each.name for each in scope)
