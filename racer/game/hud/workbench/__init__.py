"""The workbench: docks of panels round a rectangle in which the race is drawn."""
