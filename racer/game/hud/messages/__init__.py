"""Banners, notices, pace notes and name tags."""
