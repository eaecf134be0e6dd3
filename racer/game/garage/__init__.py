"""The garage: a panel for tuning the car during a race, generated from its parts' manifests."""
