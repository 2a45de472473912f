"""The Evidence Lab: a calculator for one frame, and Smets's four applications."""
