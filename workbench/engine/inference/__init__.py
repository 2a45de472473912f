"""Join trees, plans and propagation."""
