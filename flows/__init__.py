"""Workspaces, and the Prefect flow that runs their DVC graph."""
