"""The full-screen terminal client, with a folder for each feature.

A page draws one screen and ends with an outcome. A flow is a coroutine that shows pages and acts
on their outcomes. Each feature keeps its flows in `flows.py`.
"""
