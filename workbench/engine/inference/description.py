"""A plan in words."""

from collections import defaultdict
from collections.abc import Sequence

from workbench.engine.inference.planner import Planner
from workbench.engine.inference.query import Found
from workbench.engine.jointree.schedule import Schedule


def describe(planner: Planner, found: Sequence[Found]) -> str:
    """Say which method gave which marginals, and each method's price or why it was not used."""
    main, *others = sorted(found, key=lambda each: (each.method == "exact", -len(each.names)))
    lines = [_prices(planner, main)]
    names_by_way = defaultdict[str, list[str]](list)
    for each in others:
        names_by_way[each.how] += each.names
    lines += [
        f"Apart, by {how}: {', '.join(names)}" for how, names in names_by_way.items() if names
    ]
    return "\n".join(lines)


def _prices(planner: Planner, found: Found) -> str:
    plan = found.plan or planner.whole
    network, compiled = planner.network, plan.compiled
    prices = dict.fromkeys(("commonality tables", "focal lists", "sampling"), "not used")
    if boxes := plan.boxes:
        size = f"{boxes.schedule.work:,} products, {boxes.memory / 2**20:,.2f} MB"
        prices["commonality tables"] = f"{size}; {_tree(boxes.schedule)}"
    prices |= {method: f"not usable, as {why}" for method, why in plan.refusals.items()}
    if found.how == "focal lists":
        longest = f"the longest list has {plan.focal.longest_list:,} sets"
        prices["focal lists"] = f"{longest}; {_tree(plan.focal.schedule)}"
    if found.method == "sampled":
        marginals = [*map(found.read, found.names)]
        left = max((each.records for each in marginals), default=0)
        error = f"standard error {max((m.standard_error for m in marginals), default=0):.2g}"
        prices["sampling"] = f"{left:,.0f} records' worth left by the findings, {error}"
    tables = sum(table.variable.name in network.by_name for table in compiled.tables)
    variables = len(compiled.number.keys() & network.by_name.keys())
    used = f"{tables} tables and {len(compiled.relations)} relations"
    return "\n".join(
        [
            f"Plan: {found.how}, on {used} over {variables} variables",
            *(f"  {method}: {price}" for method, price in prices.items()),
        ]
    )


def _tree(schedule: Schedule) -> str:
    widest = max(len(clique.variables) for clique in schedule.cliques)
    return f"{len(schedule.steps):,} steps, on cliques of up to {widest} variables"
