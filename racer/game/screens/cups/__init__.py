"""The pages of cups and rallies."""
