"""The Network workspace: the canvas, the findings and the inspector."""
