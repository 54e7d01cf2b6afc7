"""Measurements against peers; docs/performance.md and docs/accuracy.md hold their results."""
