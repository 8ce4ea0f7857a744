"""Seeded programs that are run against the real SDKs. `python -m generated BINARY COUNT`, in `tests`, runs a long batch."""
