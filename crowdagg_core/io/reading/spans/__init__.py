"""Marked spans, from tables, from tools, and from the files of brat, WebAnno and CoNLL."""
