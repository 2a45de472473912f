"""How values show themselves in a notebook: plain HTML that suits light and dark pages."""
