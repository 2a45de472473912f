"""Variables, tables, relations, findings, the rule language and edits."""

import lazy_loader

# So that `workbench.edits` and `workbench.fillers` load on first use.
__getattr__, __dir__, _ = lazy_loader.attach(__name__, ["edits", "fillers"])
