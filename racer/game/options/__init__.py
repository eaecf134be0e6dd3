"""The pages that change settings, controls and wheels."""
