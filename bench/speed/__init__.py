"""The sections of bench/run.py."""
