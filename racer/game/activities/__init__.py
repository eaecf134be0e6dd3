"""What a race is for: a time trial, a cup round, a rally stage or the lesson."""
