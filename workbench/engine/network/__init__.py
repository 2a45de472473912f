"""Variables, tables, relations, findings, the rule language and edits."""
