"""The garage: a panel of controls for the car, made from its manifests, that works over a running race."""
