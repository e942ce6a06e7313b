"""Implements `prove.py`. It shares no code with holedox, so that its checks are independent."""
