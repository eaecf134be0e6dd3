"""Activities: the kinds of event a race can be, such as a time trial, cup round, rally stage or lesson."""
