"""The editor's toolbars and side panel."""
