"""Runs calltheme beside its peers. Each module is one section of the tables."""
